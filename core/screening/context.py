"""What the conversation adds to a message. It lives in memory only, and for a day at most."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..assessment import Assessment, Level, Reason, Thresholds
from ..chat import Message
from ..community import MINUTE, Community, local_time
from .sightings import Sightings

# What each sign adds to the score of a message that already shows distress.
NUDGES = {Reason.REPEATED: 0.05, Reason.BURST: 0.02, Reason.NIGHT: 0.03, Reason.WORRIED_REPLIES: 0.10}
MAX_NUDGE = 0.15

BURST_MESSAGES = 6
BURST_WINDOW = 2 * MINUTE
NIGHT_ENDS, NIGHT_STARTS = 6, 23
FRAGMENT_GAP = 45.0
FRAGMENT_BYTES = 40
MOST_FRAGMENTS = 4
# A trail is large, and matters only for the two minutes of a burst.
MOST_TRAILS = 10_000
MOST_VISITS = 200_000
MOST_DISTRESS = 50_000


@dataclass(frozen=True, slots=True)
class _Said:
    id: str
    at: float
    channels: tuple[str, ...]
    # The text, if it is short enough to be a piece of a sentence.
    fragment: str | None
    level: Level


@dataclass(slots=True)
class _Trail:
    """One member's last few messages in one community."""

    said: tuple[_Said, ...] = ()
    heard_at: float = 0.0


class Context:
    """Keyed by message id throughout, so that an edit or a replay never counts as a repetition."""

    def __init__(self, read_by_rules: Callable[[Community, str], Assessment]) -> None:
        self._read_by_rules = read_by_rules
        self._trails: OrderedDict[tuple[int, str], _Trail] = OrderedDict()
        # A visit begins with each new trail.
        self._visits = Sightings(MOST_VISITS)
        self._distress = Sightings(MOST_DISTRESS)

    def weigh(
        self, community: Community, message: Message, found: Assessment, thresholds: Thresholds, now: float
    ) -> tuple[Assessment, str]:
        """The assessment in its context, and the text that it is of: fragments may have been joined."""
        trail = self._trail_of(community, message, now)
        found, text = self._follow(trail, community, message, found, thresholds)
        if found.level is Level.NONE:
            return found, text
        lately = sum(abs(message.sent_at - one.at) <= BURST_WINDOW for one in trail.said)
        signs = {
            Reason.REPEATED: self._distress.has_another(community.id, message),
            Reason.BURST: lately == BURST_MESSAGES,
            Reason.NIGHT: _at_night(message.sent_at, community.policy.timezone),
        }
        self._distress.note(community.id, message, message.sent_at)
        return nudge(found, [sign for sign, seen in signs.items() if seen], thresholds), text

    def forget(self, user_id: str) -> None:
        for who in [who for who in self._trails if who[1] == user_id]:
            del self._trails[who]
        self._visits.forget(user_id)
        self._distress.forget(user_id)

    def communities_of(self, user_id: str) -> list[int]:
        return self._visits.communities_of(user_id)

    def sweep(self, now: float) -> None:
        for who in [who for who, trail in self._trails.items() if now - trail.heard_at > BURST_WINDOW]:
            del self._trails[who]
        self._visits.sweep(now)
        self._distress.sweep(now)

    def _trail_of(self, community: Community, message: Message, now: float) -> _Trail:
        who = (community.id, message.author.id)
        trail = self._trails[who] = self._trails.pop(who, None) or _Trail()
        if not trail.said:
            self._visits.note(community.id, message, now)
        if len(self._trails) > MOST_TRAILS:
            self._trails.popitem(last=False)
        trail.heard_at = now
        return trail

    def _follow(
        self, trail: _Trail, community: Community, message: Message, found: Assessment, thresholds: Thresholds
    ) -> tuple[Assessment, str]:
        """Add a message to its trail, and read it as the end of a sentence if that is graver."""
        # An edit or a replay keeps its place, so a batch that could not be stored reads the same again.
        said, text = trail.said, message.text
        place = next((at for at, one in enumerate(said) if one.id == message.id), len(said))
        at = said[place].at if place < len(said) else message.sent_at
        fragment = text if len(text.encode(errors="replace")) <= FRAGMENT_BYTES else None
        if fragment and (before := _leading_up_to(said[:place], at, message.channels)):
            sentence = _sentence([*(one.fragment or "" for one in before), fragment])
            whole = at_thresholds(self._read_by_rules(community, sentence), thresholds)
            if whole.level.alerts and whole.level > max(found.level, *(one.level for one in before)):
                found, text = replace(whole, reasons=(*whole.reasons, Reason.SPLIT)), sentence
        this = _Said(message.id, at, message.channels, fragment, found.level)
        trail.said = (*said[:place], this, *said[place + 1 :])[-BURST_MESSAGES:]
        return found, text


def at_thresholds(found: Assessment, thresholds: Thresholds) -> Assessment:
    level = thresholds.level(found.score, found.distress, found.urgency)
    return found if level is found.level else replace(found, level=level)


def nudge(found: Assessment, signs: list[Reason], thresholds: Thresholds) -> Assessment:
    """Raise the score for each new sign, never by more than MAX_NUDGE over all calls."""
    if not signs:
        return found
    given = sum(NUDGES.get(reason, 0.0) for reason in found.reasons)
    more = min(sum(NUDGES[sign] for sign in signs), MAX_NUDGE - given)
    nudged = replace(found, score=min(1.0, found.score + more), reasons=(*found.reasons, *signs))
    return at_thresholds(nudged, thresholds)


def _leading_up_to(said: tuple[_Said, ...], at: float, channels: tuple[str, ...]) -> list[_Said]:
    """The unbroken run of fragments before a message."""
    run: list[_Said] = []
    for one in reversed(said[1 - MOST_FRAGMENTS :]):
        if one.fragment is None or one.channels != channels or not 0 <= at - one.at <= FRAGMENT_GAP:
            break
        run.insert(0, one)
        at = one.at
    return run


def _sentence(fragments: list[str]) -> str:
    text = fragments[0]
    for fragment in fragments[1:]:
        # Chinese runs on without spaces.
        text += fragment if min(text[-1:], fragment[:1]) >= "\u3400" else f" {fragment}"
    return text


def _at_night(moment: float, timezone: str | None) -> bool:
    return timezone is not None and not NIGHT_ENDS <= local_time(moment, timezone).hour < NIGHT_STARTS
