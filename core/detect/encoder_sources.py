"""The published encoders, one for each language."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FILES = CONFIG, VOCABULARY, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
_MAX_TOKENS = 192

type Tokenizer = Callable[[str], list[int]]


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    weights_sha256: str
    megabytes: int
    # How many of its layers are run.
    layers: int

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def label(self) -> str:
        return f"{self.name}-{self.revision[:8]}-{self.layers}"


def read_tokenizer(folder: Path) -> Tokenizer:
    import tokenizers

    pieces = tokenizers.Tokenizer.from_file(str(folder / VOCABULARY))
    pieces.no_padding()
    pieces.enable_truncation(_MAX_TOKENS)
    return lambda text: pieces.encode(text).ids


# In the order of LANGUAGES. The second also reads mixed text.
SOURCES = ENGLISH, CHINESE = (
    Source(
        "sentence-transformers/all-MiniLM-L12-v2",
        "a50ef00143b4d5391434df20ae11632588ac25be",
        "d2d541e5f101695ae495eacd867a8d025ecfe8f9674fb23aa6cf93cdb60a5542",
        megabytes=134,
        layers=12,
    ),
    Source(
        "google-bert/bert-base-chinese",
        "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
        "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3",
        megabytes=412,
        layers=8,
    ),
)
