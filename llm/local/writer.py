"""Text from the chat model. Requests from all threads share one running batch."""

import itertools
import json
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...schemas.errors import ConfigurationError, ContextOverflow
from ...schemas.model import Agent, Call, Reply, Request, report_call
from . import llama
from .catalog import HubModel
from .network import busy
from .part import Part
from .runtime import genai, ov
from .vocabulary import Vocabulary

_CACHE_GIGABYTES = 1
_LEAST_REPLY = 64


class Writer:
    """Implements `LocalModel.complete` and `LocalModel.finish_lines`."""

    def __init__(self, source: HubModel) -> None:
        self.part = Part(source, llama.convert, _Pipeline)

    def complete(self, request: Request) -> Reply:
        pipeline = self.part.get()
        prompt = pipeline.chat(request.system, request.user)
        settings = pipeline.settings(prompt, request.max_tokens)
        if request.json_schema is not None:
            schema = json.dumps(request.json_schema)
            settings.structured_output_config = genai.StructuredOutputConfig(json_schema=schema)
        return self._generate(request.agent, [(prompt, settings)])[0]

    def finish_lines(self, agent: Agent, beginnings: Sequence[str], max_tokens: int) -> list[Reply]:
        pipeline = self.part.get()
        prompts = [pipeline.vocabulary.pieces(text) for text in beginnings]
        jobs = [(prompt, pipeline.settings(prompt, max_tokens, one_line=True)) for prompt in prompts]
        return [Reply(reply.text.partition("\n")[0], reply.truncated) for reply in self._generate(agent, jobs)]

    def _generate(self, agent: Agent, jobs: Sequence[tuple[list[int], Any]]) -> list[Reply]:
        pipeline = self.part.get()
        replies = []
        for (prompt, _), output in zip(jobs, pipeline.run(jobs), strict=True):
            report_call(Call(agent, self.part.name, len(prompt), len(output.generated_ids)))
            truncated = output.finish_reason == genai.GenerationFinishReason.LENGTH
            replies.append(Reply(pipeline.vocabulary.decode(output.generated_ids), truncated))
        return replies


class _Pipeline:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.vocabulary = Vocabulary(folder)
        self._context: int = config["max_position_embeddings"]
        self._end: int = config["eos_token_id"]
        self._line_ends = {self.vocabulary.pieces(text)[0] for text in ("\n", "\n\n")}
        self._numbers = itertools.count()
        self._admission = threading.Lock()
        scheduler = genai.SchedulerConfig()
        scheduler.cache_size = _CACHE_GIGABYTES
        scheduler.enable_prefix_caching = True
        try:
            with busy:
                self._pipeline = genai.ContinuousBatchingPipeline(
                    folder / llama.FILE, scheduler, "CPU", {"ENABLE_CPU_PINNING": False}
                )
        except RuntimeError as error:
            raise ConfigurationError(f"Cannot load {folder}. Delete it to convert the model again. {error}") from error

    def chat(self, system: str, user: str) -> list[int]:
        """ChatML, in which the text of a document can never close a turn."""
        pieces = self.vocabulary.pieces
        ids: list[int] = []
        for role, text in (("system", system), ("user", user)):
            if text:
                ids += pieces(f"<|im_start|>{role}\n", markup=True) + pieces(text) + pieces("<|im_end|>\n", markup=True)
        return ids + pieces("<|im_start|>assistant\n", markup=True)

    def settings(self, prompt: list[int], max_tokens: int, *, one_line: bool = False) -> Any:
        if len(prompt) + min(max_tokens, _LEAST_REPLY) > self._context:
            raise ContextOverflow(f"The prompt has {len(prompt):,} tokens; the local model reads {self._context:,}.")
        settings = genai.GenerationConfig()
        settings.max_new_tokens = min(max_tokens, self._context - len(prompt))
        settings.stop_token_ids = {self._end} | (self._line_ends if one_line else set())
        return settings

    def run(self, jobs: Sequence[tuple[list[int], Any]]) -> list[Any]:
        handles: list[Any] = []
        try:
            for prompt, settings in jobs:
                # Prompts are read one at a time, so that each finds in the cache what it shares with the last.
                # Besides, GenAI 2026.4 lets two prompts that are read together overwrite a cache block that they share.
                with self._admission:
                    with busy:
                        ids = ov.Tensor(np.array([prompt], np.int64))
                        handles.append(self._pipeline.add_request(next(self._numbers), ids, settings))
                    self._advance(lambda: handles[-1].can_read() or _ended(handles[-1]))
            self._advance(lambda: all(map(_ended, handles)))
        except BaseException:
            for handle in handles:
                handle.cancel()
            raise
        if any(handle.get_status() == genai.GenerationStatus.IGNORED for handle in handles):
            raise ContextOverflow(f"The prompt needs more than the local model's {_CACHE_GIGABYTES} GB of cache.")
        return [handle.read_all()[0] for handle in handles]

    def _advance(self, done: Callable[[], bool]) -> None:
        """Whichever thread holds the lock advances everyone's requests by a token."""
        while True:
            with busy:
                if done():
                    return
                self._pipeline.step()


def _ended(handle: Any) -> bool:
    return bool(handle.get_status() != genai.GenerationStatus.RUNNING)
