"""The voters in order of cost: each stage reads only what the one before could not clear."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..assessment import Post
from ..text import normalise
from .encoder import Encoder
from .first_pass import first_margins
from .gate import Candidate, Gate
from .linear import ALERT
from .model import Model
from .passages import MESSAGE_SIZE, Passage, size
from .rules import Rules
from .stack import stack_inputs
from .word_svm import hash_words


@dataclass(slots=True)
class Vote:
    """What the voters made of a passage."""

    passage: Passage
    margins: dict[str, np.ndarray]
    # The stack's log-odds for each head, before calibration.
    raw: np.ndarray


# A text that the gate cleared has only its leads, which are negative.
Cleared = tuple[float, float]


class Cascade:
    def __init__(self, model: Model, rules: Rules, encoder: Encoder | None) -> None:
        self._weights, self._categories = model.weights, model.categories
        self._rules, self._encoder = rules, encoder
        self._gate = Gate(model.weights.first_pass, model.weights.gate, rules)
        stage = model.weights.encoder if encoder else None
        self.calibration = (stage or model.weights).calibration

    def read(self, posts: Sequence[str | Post]) -> list[list[Vote] | Cleared]:
        texts = [normalise(post if isinstance(post, str) else post.text) for post in posts]
        margins = first_margins(self._weights.first_pass, texts).tolist()
        results = list(map(self._read_one, posts, texts, margins))
        self._embed([vote for votes in results if isinstance(votes, list) for vote in votes])
        return results

    def _read_one(self, post: str | Post, text: str, margins: list[float]) -> list[Vote] | Cleared:
        leads = self._gate.leads(text, margins)
        short = len(text) <= MESSAGE_SIZE // 4 or size(text) <= MESSAGE_SIZE
        if short and not self._gate.admits(text, leads):
            return leads
        post = Post(post) if isinstance(post, str) else post
        if short:
            return [self._vote(Candidate(Passage(post.text, text, post, self._rules), np.array(margins)))]
        windows, sentences = self._gate.candidates(post, text)
        return list(map(self._vote, windows + sentences)) or leads

    def _vote(self, candidate: Candidate) -> Vote:
        passage = candidate.passage
        margins = {
            "characters": candidate.margins,
            "words": self._weights.words.margins(hash_words([passage.words]))[0],
            "categories": self._weights.categories.margins(passage, self._categories),
            "ngrams": self._weights.ngrams.margins(passage),
        }
        return Vote(
            passage, margins, self._weights.stack.logits(stack_inputs(passage, margins), passage.language)
        )

    def _embed(self, votes: list[Vote]) -> None:
        stage = self._weights.encoder
        if not (votes and stage and self._encoder):
            return
        votes = [vote for vote in votes if vote.raw[ALERT] >= stage.gate[vote.passage.language]]
        for vote, vector in zip(
            votes, self._encoder.embed([vote.passage.text for vote in votes]), strict=True
        ):
            vote.margins["embedding"] = stage.svm.margins(vector)
            vote.raw = stage.stack.logits(stack_inputs(vote.passage, vote.margins), vote.passage.language)
