"""The voters in order of cost: each stage reads only what the one before could not clear."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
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


# The votes on a text's passages or, if the gate cleared it, its first-pass margin less the gate's.
type Result = list[Vote] | float

_BATCH, _BATCH_CHARACTERS, _MOST_PENDING = 1_000, 100_000, 2


class Cascade:
    def __init__(self, model: Model, rules: Rules, encoder: Encoder | None) -> None:
        self._weights, self._categories = model.weights, model.categories
        self._rules, self._encoder = rules, encoder
        self._gate = Gate(model.weights.first_pass, model.weights.gate, rules)
        stage = model.weights.encoder if encoder else None
        self.calibration = (stage or model.weights).calibration

    def read(self, post: str | Post) -> Result:
        return self._embed(self._screen([post]), None)()[0]

    def read_many(self, posts: Iterable[str | Post]) -> Iterator[Result]:
        """The encoder works on one batch, on another core, while the other voters read the next."""
        with ThreadPoolExecutor(1) as pool:
            pending: deque[Callable[[], list[Result]]] = deque()
            for batch in _batches(posts):
                pending.append(self._embed(self._screen(batch), pool))
                if len(pending) > _MOST_PENDING:
                    yield from pending.popleft()()
            for finish in pending:
                yield from finish()

    def _screen(self, posts: list[str | Post]) -> list[Result]:
        texts = [normalise(text_of(post)) for post in posts]
        margins = first_margins(self._weights.first_pass, texts).tolist()
        # Each stage goes through the whole batch, which keeps its tables in the processor's cache.
        gated = list(map(self._admit, posts, texts, margins, strict=True))
        votes = iter(self._vote([one for found in gated if isinstance(found, list) for one in found]))
        return [[next(votes) for _ in found] if isinstance(found, list) else found for found in gated]

    def _admit(self, post: str | Post, text: str, margins: list[float]) -> list[Candidate] | float:
        if not text.strip():
            return -math.inf
        leads = self._gate.leads(text, margins)
        short = len(text) <= MESSAGE_SIZE // 4 or size(text) <= MESSAGE_SIZE
        admitted, weighing = self._gate.admits(text, leads) if short else (True, None)
        if not admitted:
            return leads[ALERT]
        post = Post(post) if isinstance(post, str) else post
        if short:
            return [
                Candidate(Passage(post.text, text, post, self._rules, weighing=weighing), np.array(margins))
            ]
        windows, sentences = self._gate.candidates(post, text)
        return windows + sentences or leads[ALERT]

    def _vote(self, candidates: list[Candidate]) -> list[Vote]:
        if not candidates:
            return []
        weights, passages = self._weights, [candidate.passage for candidate in candidates]
        for passage in passages:
            _ = passage.reading
        by_voter = {
            "characters": [candidate.margins for candidate in candidates],
            "words": weights.words.margins(hash_words([passage.words for passage in passages])),
            "categories": [weights.categories.margins(passage, self._categories) for passage in passages],
            "ngrams": [weights.ngrams.margins(passage) for passage in passages],
        }
        votes: list[Vote] = []
        for at, passage in enumerate(passages):
            margins = {voter: column[at] for voter, column in by_voter.items()}
            raw = weights.stack.logits(stack_inputs(passage, margins), passage.language)
            votes.append(Vote(passage, margins, raw))
        return votes

    def _embed(self, results: list[Result], pool: Executor | None) -> Callable[[], list[Result]]:
        """Start the encoder on what is left, and return a call that adds its votes."""
        stage = self._weights.encoder
        if not (stage and self._encoder):
            return lambda: results
        read = (vote for result in results if isinstance(result, list) for vote in result)
        asked = [
            (vote, svm) for vote in read if (svm := stage.svm_for(vote.passage.language, vote.raw[ALERT]))
        ]
        if not asked:
            return lambda: results
        collect = self._encoder.begin([vote.passage.text for vote, _ in asked], pool)

        def finish() -> list[Result]:
            for (vote, svm), vector in zip(asked, collect(), strict=True):
                vote.margins["embedding"] = svm.margins(vector)
                vote.raw = stage.stack.logits(stack_inputs(vote.passage, vote.margins), vote.passage.language)
            return results

        return finish


def text_of(post: str | Post) -> str:
    return post if isinstance(post, str) else post.text


def _batches(posts: Iterable[str | Post]) -> Iterator[list[str | Post]]:
    """Batches of a bounded size, so that memory does not grow with the input."""
    batch: list[str | Post] = []
    characters = 0
    for post in posts:
        batch.append(post)
        characters += len(text_of(post))
        if len(batch) == _BATCH or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
