"""Text to token ids."""

from pathlib import Path

from tokenizers import Tokenizer


class Vocabulary:
    """A model's `tokenizer.json`. Thread-safe."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()

    def encode(self, text: str, limit: int | None = None) -> list[int]:
        """With the model's opening and closing tokens. Past `limit` tokens, the end of the text is left out."""
        ids = self._tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=None).ids
        return ids if limit is None or len(ids) <= limit else [*ids[: limit - 1], ids[-1]]

    def pieces(self, text: str) -> list[int]:
        """The text's own tokens. The name of a control token is read as any other text."""
        return self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        ).ids

    def spelling(self, token: int) -> str:
        return str(self._tokenizer.id_to_token(token))
