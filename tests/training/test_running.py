"""Using a student: in a profile, beside a model, from the store's copy, and when it does not fit."""

import json
import shutil

import pytest
from sqlalchemy import func, select

import eventwire
from eventwire.llm.local import networks
from eventwire.profiles.snapshots import make_snapshot
from eventwire.profiles.students import fetch_student
from eventwire.schemas.errors import ConfigurationError
from eventwire.schemas.student import read_student
from eventwire.service.database import Store
from eventwire.settings.all import Settings
from eventwire.settings.profile import Choices
from eventwire.store.profiles import snapshots
from eventwire.store.tables.profiles import students
from support.model_server import script
from support.students import SCHEMA

RECALL = "Harlow voluntarily recalled 731 kettles that smoke."
QUIET = "Quillon sold 640 kettles."
DRAFT = {"trigger": "recalled", "event_type": "Recall", "confidence": 0.9, "arguments": {"company": ["kettles"]}}


@pytest.fixture
def copy(student, tmp_path):
    networks._loaded.clear()
    return shutil.copytree(student.folder, tmp_path / "copy")


def beside(model, student, texts, **settings):
    model.respond = script(planning=json.dumps({"mentions": [DRAFT]}))
    return eventwire.extract(texts, student=student.folder, model="m", base_url=model.url, **settings)


def test_beside_a_model_it_answers_what_it_is_sure_of_and_hands_on_the_rest(student, model):
    recall, quiet = beside(model, student, [RECALL, QUIET])
    assert (recall.events[0].arguments["company"][0].text, quiet.events) == ("Harlow", [])
    assert {asked.agent for asked in model.requests} == {"retrieval"}
    (handed,) = beside(model, student, [RECALL], student_certainty=1)
    assert handed.events[0].arguments["company"][0].text == "kettles"
    assert [asked.text for asked in model.asked("planning")] == [RECALL]


def test_as_a_screen_it_only_skips_empty_windows(student, model):
    recall, quiet = beside(model, student, [RECALL, QUIET], screen=True)
    assert (recall.events[0].arguments["company"][0].text, quiet.status) == ("kettles", "done")
    assert [asked.text for asked in model.asked("planning")] == [RECALL]


def test_a_profile_keeps_its_student_until_zero_shot_takes_it_away(workshop, student):
    workshop.command("profiles", "add", "plant", "--student", student.folder)
    assert eventwire.extract(RECALL, profile="plant")[0].events[0].event_type == "Recall"
    assert str(student.folder) in workshop.command("profiles", "show", "plant")
    workshop.command("profiles", "add", "plant", "--zero-shot")
    assert str(student.folder) not in workshop.command("profiles", "list", "--json")


def test_a_worker_needs_no_folder_and_an_unused_student_leaves_the_store(copy, db_url):
    snapshot = make_snapshot(Settings(student=str(copy)))
    with Store(db_url) as store:
        store.run(lambda connection: snapshots.save_snapshot(connection, snapshot))
        shutil.rmtree(copy)
        store.run(lambda connection: snapshots.remove_snapshots(connection, ["another"]))
        assert fetch_student(snapshot.student, store).id == snapshot.student.id
        store.run(lambda connection: snapshots.remove_snapshots(connection, [snapshot.id]))
        assert store.run(lambda connection: connection.scalar(select(func.count()).select_from(students))) == 0


def test_a_student_is_its_content_wherever_it_lies(student, copy):
    here, there = (make_snapshot(Settings(student=str(folder))) for folder in (student.folder, copy))
    assert here.honours_choices_of(there)
    card = json.loads((copy / "student.json").read_text())
    (copy / "student.json").write_text(json.dumps(card | {"triggers": {"slope": 2}}))
    assert not here.honours_choices_of(make_snapshot(Settings(student=str(copy))))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Strike:", "Walkout:", "the type Walkout is new, the type Strike is gone"),
        ("product:", "item:", "the role Recall.item is new, the role Recall.product is gone"),
        ("injury]", "injury, poison]", "the role Recall.hazard takes other values"),
    ],
)
def test_a_changed_schema_is_refused_with_the_change(student, tmp_path, old, new, message):
    (tmp_path / "plant.yaml").write_text(SCHEMA.replace(old, new))
    with pytest.raises(ConfigurationError, match=f"trained for another schema.*{message}"):
        eventwire.extract(RECALL, "plant.yaml", student=student.folder)


def test_a_reworded_definition_is_no_change(student, tmp_path):
    (tmp_path / "plant.yaml").write_text(SCHEMA.replace("Workers strike", "Workers stop work"))
    assert eventwire.extract(RECALL, "plant.yaml", student=student.folder)[0].events


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("heads.safetensors", lambda content: content[:-10], "damaged: heads.safetensors is not the file"),
        ("heads.safetensors", None, "damaged: it has no heads.safetensors"),
        ("student.json", lambda content: content[:200], "damaged: student.json: Invalid JSON"),
        ("student.json", lambda content: content.replace(b"{", b'{"format": 2,', 1), "from a newer Eventwire"),
        ("student.json", lambda content: content.replace(b'"Strike"', b'"Other"', 1), "tiers do not fit"),
        ("student.json", lambda content: content.replace(b'"fire",', b""), "its weights do not fit its card"),
    ],
)
def test_a_damaged_student_is_refused_with_the_cause(copy, name, spoil, message):
    if spoil:
        (copy / name).write_bytes(spoil((copy / name).read_bytes()))
    else:
        (copy / name).unlink()
    with pytest.raises(ConfigurationError, match=message):
        eventwire.extract(RECALL, student=copy)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"strategy": "paper"}, "cannot run with --strategy paper"),
        ({"zero_shot": True}, "give it or --student"),
        ({"student": "nowhere"}, "there is no such folder"),
    ],
)
def test_choices_that_conflict_are_refused(student, settings, message):
    with pytest.raises(ConfigurationError, match=message):
        eventwire.extract(RECALL, **{"student": student.folder} | settings)


def test_a_services_student_leaves_profiles_of_other_schemas_alone(student):
    process = Choices(models={"student": str(student.folder)})
    own = Choices(ontology=read_student(str(student.folder)).card.ontology)
    assert own.with_default_model(process).models == process.models
    assert Choices(ontology="news").with_default_model(process).models == {}
