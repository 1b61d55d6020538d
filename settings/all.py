"""Every setting in one object."""

from dataclasses import dataclass

from .feeds import FeedSettings
from .files import FileSettings
from .fleet import FleetSettings
from .method import MethodSettings, TaskSettings
from .model import LimitSettings, ModelSettings
from .monitoring import MonitoringSettings
from .output import OutputSettings
from .runtime import StoreSettings, SubmitSettings, WorkerSettings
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
    MonitoringSettings,
    FleetSettings,
):
    """Build one with `loading.load_settings`, which validates."""
