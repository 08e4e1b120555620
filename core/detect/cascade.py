"""The voters in order of cost: each stage reads only what the one before could not clear."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress, starmap
from operator import not_

import numpy as np

from ..assessment import Post
from ..text import normalise
from .encoder import Encoder
from .first_pass import first_margins
from .gate import Candidate, Gate, Leads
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
# A post, its normalised text, and what the first pass made of it: the margins, and their leads over the gate.
type _Glance = tuple[str | Post, str, list[float], Leads]

_BATCH, _BATCH_CHARACTERS = 5_000, 250_000


class Cascade:
    def __init__(self, model: Model, rules: Rules, encoder: Encoder | None) -> None:
        self._weights, self._categories = model.weights, model.categories
        self._rules, self._encoder = rules, encoder
        self._gate = Gate(model.weights.first_pass, model.weights.gate, rules)
        stage = model.weights.encoder if encoder else None
        self.calibration = (stage or model.weights).calibration

    def read(self, post: str | Post) -> Result:
        return self._embed(self._screen(self._glance([post])), None)()[0]

    def read_many(self, posts: Iterable[str | Post]) -> Iterator[Result]:
        """The encoder works on another core, while the other voters read on."""
        with ThreadPoolExecutor(1) as pool:
            finish: Callable[[], list[Result]] = list
            for batch in _batches(posts):
                finish_earlier, finish = finish, self._begin(batch, pool)
                yield from finish_earlier()
            yield from finish()

    def _begin(self, posts: list[str | Post], pool: Executor) -> Callable[[], list[Result]]:
        """What the first pass finds alarming is read first, since little else will need the encoder."""
        glances = self._glance(posts)
        calm = [leads[ALERT] < 0 for *_, leads in glances]
        parts = [
            self._embed(self._screen(list(compress(glances, chosen))), pool)
            for chosen in (map(not_, calm), calm)
        ]

        def finish() -> list[Result]:
            rest, alarming = (iter(part()) for part in reversed(parts))
            return [next(rest if is_calm else alarming) for is_calm in calm]

        return finish

    def _glance(self, posts: list[str | Post]) -> list[_Glance]:
        texts = [normalise(text_of(post)) for post in posts]
        margins = first_margins(self._weights.first_pass, texts).tolist()
        return list(
            zip(posts, texts, margins, map(self._gate.leads, texts, margins, strict=True), strict=True)
        )

    def _screen(self, glances: list[_Glance]) -> list[Result]:
        # Each stage goes through the whole batch, which keeps its tables in the processor's cache.
        gated = list(starmap(self._admit, glances))
        votes = iter(self._vote([one for found in gated if isinstance(found, list) for one in found]))
        return [[next(votes) for _ in found] if isinstance(found, list) else found for found in gated]

    def _admit(
        self, post: str | Post, text: str, margins: list[float], leads: Leads
    ) -> list[Candidate] | float:
        if not text.strip():
            return -math.inf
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
