"""The detector as a community uses it: with its own phrases, and with the rules to fall back on."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ..assessment import MAX_TEXT_LENGTH, Assessment, Level, Post
from ..community import Community, WordLists
from ..detect.detector import Detector
from ..detect.phrases import Phrases
from ..faults import log_fault

log = logging.getLogger(__name__)

_NO_WORDS = WordLists()


@dataclass(frozen=True, slots=True)
class Request:
    community: Community
    text: str = field(repr=False)
    models: bool
    time: datetime | None = None
    repost: bool | None = None


class Reader:
    def __init__(self, detector: Detector) -> None:
        self.detector = detector
        self._phrases: dict[int, tuple[WordLists, Phrases]] = {}

    def read(self, requests: Sequence[Request]) -> tuple[list[Assessment], list[Community]]:
        """An assessment for each request, and the communities for which the detector failed."""
        phrases = [self._phrases_of(request.community) for request in requests]
        posts = [
            Post((own.excuse(one.text) if own else one.text)[:MAX_TEXT_LENGTH], one.time, one.repost)
            for one, own in zip(requests, phrases, strict=True)
        ]
        found: dict[int, Assessment] = {}
        failed: dict[int, Community] = {}
        for models in (False, True):
            places = [place for place, request in enumerate(requests) if request.models == models]
            try:
                batch = self.detector.assess_many([posts[place] for place in places], rules_only=not models)
            except Exception as error:
                log_fault(log, "assessing messages; the rules will read them alone", error)
                failed |= {requests[place].community.id: requests[place].community for place in places}
                batch = [self._by_rules(posts[place]) for place in places]
            found.update(zip(places, batch, strict=True))
        assessments = [
            own.apply(request.text, found[place]) if own else found[place]
            for place, (request, own) in enumerate(zip(requests, phrases, strict=True))
        ]
        return assessments, list(failed.values())

    def read_by_rules(self, community: Community, text: str) -> Assessment:
        own = self._phrases_of(community)
        found = self._by_rules(Post(own.excuse(text) if own else text))
        return own.apply(text, found) if own else found

    def _by_rules(self, post: Post) -> Assessment:
        try:
            return self.detector.assess(post, rules_only=True)
        except Exception as error:
            log_fault(log, "reading one message by the rules", error)
            return Assessment(Level.NONE, 0.0)

    def _phrases_of(self, community: Community) -> Phrases | None:
        words = community.policy.words
        kept = self._phrases.get(community.id)
        if kept and kept[0] is words:
            return kept[1]
        if words == _NO_WORDS:
            return None
        phrases = kept[1] if kept and kept[0] == words else Phrases(words.added, words.excused)
        self._phrases[community.id] = (words, phrases)
        return phrases
