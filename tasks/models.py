"""The models of this process, opened when a recipe first needs them."""

import threading
from collections.abc import Callable, Mapping

from ..agents.chat import ChatCrew
from ..agents.crew import Crew
from ..agents.values import Examples, Window
from ..llm.endpoint import Endpoint
from ..llm.remote import Habits, RemoteModel
from ..schemas.local import LocalModel
from ..schemas.model import Limiter, Model
from ..settings.all import Settings
from ..settings.snapshot import Recipe
from .journal import Journaled


class Models:
    def __init__(self, settings: Settings, limiter: Limiter) -> None:
        self._settings = settings
        self._limiter = limiter
        self._lock = threading.Lock()
        self._endpoint: Endpoint | None = None
        self._habits: dict[str, Habits] = {}

    def remote(self, recipe: Recipe) -> RemoteModel:
        with self._lock:
            if self._endpoint is None:
                self._endpoint = Endpoint(
                    self._settings.base_url, self._settings.model_timeout, self._settings.concurrency
                )
        return RemoteModel(self._endpoint, recipe.models, self._limiter, self._habits)

    def local(self, recipe: Recipe) -> LocalModel:
        from ..llm.local.model import open_local_model

        return open_local_model(recipe.models["planning"])

    def screen(self, recipe: Recipe, examples: Callable[[], Mapping[str, Examples]]) -> Callable[[Window], bool] | None:
        if not recipe.method.screen:
            return None
        from ..agents.screen import Screen
        from ..llm.local.embedder import open_embedder

        return Screen(recipe.ontology, open_embedder(), examples)

    def prepare(self, recipe: Recipe) -> None:
        """Download what the recipe needs, with a progress bar, before any step waits for it."""
        if recipe.local:
            self.local(recipe).prepare()
        elif recipe.method.screen:
            from ..llm.local.embedder import open_embedder

            open_embedder().part.prepare()

    def crew(self, recipe: Recipe) -> tuple[Crew, Model]:
        if recipe.local:
            from ..agents.small.crew import SmallCrew

            local = self.local(recipe)
            return SmallCrew(recipe, local), local
        model = Journaled(self.remote(recipe))
        return ChatCrew(recipe, model), model

    def close(self) -> None:
        if self._endpoint:
            self._endpoint.close()
