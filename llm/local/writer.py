"""Text from the chat model. Requests from all threads share one running batch."""

import itertools
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...schemas.errors import ConfigurationError, ContextOverflow
from ...schemas.model import Call, Reply, Request, report_call
from . import llama
from .catalog import Source
from .network import busy
from .part import Part
from .runtime import genai, ov
from .vocabulary import Vocabulary

_CACHE_GIGABYTES = 1
_LEAST_REPLY = 64


class Writer:
    """Implements `LocalModel.complete_all`."""

    def __init__(self, source: Source) -> None:
        self.part = Part(source, llama.convert, _Pipeline)

    def complete_all(self, requests: Sequence[Request]) -> list[Reply]:
        pipeline = self.part.get()
        prompts = [pipeline.prompt(request) for request in requests]
        replies = []
        for request, prompt, output in zip(requests, prompts, pipeline.generate(requests, prompts), strict=True):
            report_call(Call(request.agent, self.part.name, len(prompt), len(output.generated_ids)))
            truncated = output.finish_reason == genai.GenerationFinishReason.LENGTH
            replies.append(Reply(pipeline.vocabulary.decode(output.generated_ids), truncated))
        return replies


class _Pipeline:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._context: int = config["max_position_embeddings"]
        self._end: int = config["eos_token_id"]
        self._numbers = itertools.count()
        self.vocabulary = Vocabulary(folder)
        scheduler = genai.SchedulerConfig()
        scheduler.cache_size = _CACHE_GIGABYTES
        scheduler.enable_prefix_caching = True
        try:
            with busy:
                self._pipeline = genai.ContinuousBatchingPipeline(
                    folder / llama.FILE, scheduler, "CPU", {"ENABLE_CPU_PINNING": False}
                )
        except RuntimeError as error:
            raise ConfigurationError(f"Cannot load the model in {folder}: {error} Delete it to convert again.") from error

    def prompt(self, request: Request) -> list[int]:
        """ChatML, in which the text of a document can never close a turn."""
        ids: list[int] = []
        for role, text in (("system", request.system), ("user", request.user)):
            if text:
                ids += self.vocabulary.pieces(f"<|im_start|>{role}\n", markup=True)
                ids += self.vocabulary.pieces(text) + self.vocabulary.pieces("<|im_end|>\n", markup=True)
        ids += self.vocabulary.pieces("<|im_start|>assistant\n", markup=True)
        if len(ids) + min(request.max_tokens, _LEAST_REPLY) > self._context:
            raise ContextOverflow(f"The prompt has {len(ids):,} tokens; the local model reads {self._context:,}.")
        return ids

    def generate(self, requests: Sequence[Request], prompts: Sequence[list[int]]) -> list[Any]:
        handles = []
        try:
            with busy:
                for request, prompt in zip(requests, prompts, strict=True):
                    ids, settings = ov.Tensor(np.array([prompt], np.int64)), self._settings(request, len(prompt))
                    handles.append(self._pipeline.add_request(next(self._numbers), ids, settings))
            # Whichever thread holds the lock advances everyone's requests by a token.
            while True:
                with busy:
                    if all(handle.get_status() != genai.GenerationStatus.RUNNING for handle in handles):
                        break
                    self._pipeline.step()
        except BaseException:
            for handle in handles:
                handle.cancel()
            raise
        if any(handle.get_status() == genai.GenerationStatus.IGNORED for handle in handles):
            raise ContextOverflow(f"The prompt needs more than the local model's {_CACHE_GIGABYTES} GB of working memory.")
        return [handle.read_all()[0] for handle in handles]

    def _settings(self, request: Request, prompt_tokens: int) -> Any:
        settings = genai.GenerationConfig()
        settings.max_new_tokens = min(request.max_tokens, self._context - prompt_tokens)
        settings.stop_token_ids = {self._end}
        if request.json_schema is not None:
            settings.structured_output_config = genai.StructuredOutputConfig(json_schema=json.dumps(request.json_schema))
        return settings
