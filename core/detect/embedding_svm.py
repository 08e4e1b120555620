"""The SVMs on sentence embeddings. Each language has its own encoder, and so its own SVM."""

from dataclasses import dataclass

from .svm import RbfSvm


@dataclass(frozen=True)
class EmbeddingSvms:
    # None for a language that the model had too few rows in.
    english: RbfSvm | None
    chinese: RbfSvm | None

    def of(self, language: int) -> RbfSvm | None:
        return (self.english, self.chinese)[language]
