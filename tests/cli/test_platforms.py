"""Installing on other machines than this one."""

import platform
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
WITHOUT_ONNX = """
import sys
sys.modules["onnxruntime"] = None
from eventwire.cli.main import main
main()
"""


@pytest.mark.parametrize(
    ("system", "machine", "wanted"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("darwin", "x86_64", False),
        ("win32", "ARM64", False),
        ("linux", "ppc64le", False),
    ],
)
def test_onnx_is_required_only_where_it_has_wheels(system, machine, wanted):
    requirements = [Requirement(line) for line in PROJECT["project"]["dependencies"] if line.startswith("onnx")]
    environment = {"sys_platform": system, "platform_machine": machine}
    assert [requirement.marker.evaluate(environment) for requirement in requirements] == [wanted, wanted]


@pytest.mark.parametrize(
    ("library", "wanted"),
    [(("glibc", "2.34"), True), (("", ""), False)],
    ids=["RHEL 9", "musl"],
)
def test_a_build_leaves_onnx_out_for_a_c_library_that_it_lacks(library, wanted, tmp_path, monkeypatch):
    for name, answer in {"system": "Linux", "libc_ver": library}.items():
        monkeypatch.setattr(platform, name, lambda answer=answer: answer)
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["editable"])
    with zipfile.ZipFile(built) as wheel:
        metadata = wheel.read(next(name for name in wheel.namelist() if name.endswith("/METADATA"))).decode()
    assert "Requires-Dist: celery" in metadata
    assert ("Requires-Dist: onnx" in metadata) == wanted


def test_without_onnx_the_local_model_says_what_it_lacks(tmp_path):
    (tmp_path / "a.txt").write_text("A flood struck Orrin.")
    for arguments in (["extract", "a.txt"], ["doctor"]):
        run = subprocess.run([sys.executable, "-c", WITHOUT_ONNX, *arguments], capture_output=True, text=True)
        assert run.returncode != 0
        assert "need ONNX Runtime" in run.stdout + run.stderr and "Traceback" not in run.stderr


def test_every_package_that_is_imported_is_declared():
    project = PROJECT["project"]
    extras = [line for name, lines in project["optional-dependencies"].items() if name != "dev" for line in lines]
    declared = {canonicalize_name(Requirement(line).name) for line in [*project["dependencies"], *extras]}
    folders = PROJECT["tool"]["hatch"]["build"]["only-include"]
    source = "\n".join(path.read_text(encoding="utf-8") for name in folders for path in (ROOT / name).rglob("*.py"))
    statements = re.findall(r"(?m)^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?(?:  #|$))", source)
    imported = {"".join(names) for names in statements} - sys.stdlib_module_names - {"eventwire"}
    imported.discard("pydantic_core")  # pydantic pins its own version of it
    providers = packages_distributions()
    assert "tornado" in imported
    assert [name for name in imported if not declared & set(map(canonicalize_name, providers.get(name, [name])))] == []
