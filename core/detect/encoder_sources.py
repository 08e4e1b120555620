"""The published encoders, one for each language, and how each cuts a text into tokens."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CONFIG, WEIGHTS = "config.json", "model.safetensors"
_MAX_TOKENS = 192

Tokenizer = Callable[[str], list[int]]


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    weights_sha256: str
    megabytes: int
    vocabulary: str
    read_vocabulary: Callable[[str], Tokenizer]

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def label(self) -> str:
        return f"{self.name}-{self.revision[:8]}"

    @property
    def files(self) -> tuple[str, ...]:
        return CONFIG, self.vocabulary, WEIGHTS

    def tokenizer(self, folder: Path) -> Tokenizer:
        return self.read_vocabulary(str(folder / self.vocabulary))


def _word_pieces(path: str) -> Tokenizer:
    import tokenizers

    pieces = tokenizers.Tokenizer.from_file(path)
    pieces.no_padding()
    pieces.enable_truncation(_MAX_TOKENS)
    return lambda text: pieces.encode(text).ids


def _sentence_pieces(path: str) -> Tokenizer:
    """The model's ids are SentencePiece's shifted by one, except for the unknown piece."""
    from sentencepiece import SentencePieceProcessor

    pieces, (start, end, unknown) = SentencePieceProcessor(path), (0, 2, 3)
    return lambda text: [start, *(n + 1 if n else unknown for n in pieces.Encode(text)[:_MAX_TOKENS]), end]


# In the order of LANGUAGES. The second also reads mixed text.
SOURCES = ENGLISH, CHINESE = (
    Source(
        "intfloat/e5-small-v2",
        "ffb93f3bd4047442299a41ebb6fa998a38507c52",
        "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
        135,
        "tokenizer.json",
        _word_pieces,
    ),
    Source(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        475,
        "sentencepiece.bpe.model",
        _sentence_pieces,
    ),
)
