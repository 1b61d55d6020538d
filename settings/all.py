"""Every setting in one object."""

from dataclasses import dataclass, fields

from .feeds import FeedSettings
from .files import FileSettings
from .fleet import FleetSettings
from .method import MethodSettings, TaskSettings
from .model import LimitSettings, ModelSettings
from .monitoring import MonitoringSettings
from .output import OutputSettings
from .runtime import ReviewSettings, StoreSettings, SubmitSettings, WorkerSettings
from .web import WebSettings


@dataclass(frozen=True, kw_only=True)
class Settings(
    TaskSettings,
    ModelSettings,
    MethodSettings,
    LimitSettings,
    StoreSettings,
    SubmitSettings,
    WorkerSettings,
    FileSettings,
    FeedSettings,
    OutputSettings,
    WebSettings,
    ReviewSettings,
    MonitoringSettings,
    FleetSettings,
):
    """Build one with `loading.load_settings`, which validates."""

    given: frozenset[str] = frozenset()
    """The settings that a flag, a variable or the file gave, even if at their default values."""
    flags: frozenset[str] = frozenset()
    """Those of them that were flags or keyword arguments."""

    def chose(self, name: str) -> bool:
        return name in self.given or getattr(self, name) != OPTIONS[name].default


OPTIONS = {field.name: field for field in fields(Settings) if field.metadata}
