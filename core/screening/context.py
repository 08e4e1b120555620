"""What the conversation adds to a message. It lives in memory only, and for a day at most."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from ..assessment import Assessment, Level, Reason, Thresholds
from ..chat import Message
from ..community import DAY, MINUTE, Community, local_time

# What each sign adds to the score of a message that already shows distress.
NUDGES = {Reason.REPEATED: 0.05, Reason.BURST: 0.02, Reason.NIGHT: 0.03, Reason.WORRIED_REPLIES: 0.10}
MAX_NUDGE = 0.15

BURST_MESSAGES = 6
BURST_WINDOW = 2 * MINUTE
NIGHT_ENDS, NIGHT_STARTS = 6, 23
FRAGMENT_GAP = 45.0
FRAGMENT_BYTES = 40
MAX_MEMBERS = 50_000
# A trail is large and matters for two minutes, so far fewer are needed.
MAX_TRAILS = 10_000

# A community's id and a member's.
_Who = tuple[int, str]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Fragment:
    text: str
    level: Level
    channels: tuple[str, ...]


@dataclass(slots=True)
class _Trail:
    """One member's last few messages, by id and time."""

    recent: tuple[tuple[str, float], ...] = ()
    fragments: tuple[_Fragment, ...] = ()


class Context:
    """Keyed by message id throughout, so that an edit or a replay never counts as a repetition."""

    def __init__(self, read_by_rules: Callable[[Community, str], Assessment]) -> None:
        self._read_by_rules = read_by_rules
        self._trails: OrderedDict[_Who, _Trail] = OrderedDict()
        self._heard_at: OrderedDict[_Who, float] = OrderedDict()
        # The last two messages of distress, by id and time.
        self._distress: OrderedDict[_Who, tuple[tuple[str, float], ...]] = OrderedDict()

    def weigh(
        self, community: Community, message: Message, found: Assessment, thresholds: Thresholds, now: float
    ) -> tuple[Assessment, str]:
        """The assessment in its context, and the text that it is of: fragments may have been joined."""
        who = (community.id, message.author.id)
        trail = self._trails.get(who) or _Trail()
        _keep(self._trails, who, trail, MAX_TRAILS)
        _keep(self._heard_at, who, now, MAX_MEMBERS)
        found, text = self._join_fragments(community, trail, message, found, thresholds)
        this = (message.id, message.sent_at)
        trail.recent = (*(one for one in trail.recent if one[0] != message.id), this)[-BURST_MESSAGES:]
        if found.level is Level.NONE:
            return found, text
        known = self._distress.get(who, ())
        earlier = [one for one in known if one[0] != message.id and message.sent_at - one[1] < DAY]
        _keep(self._distress, who, (*earlier[-1:], this), MAX_MEMBERS)
        signs = {
            Reason.REPEATED: bool(earlier),
            Reason.BURST: sum(abs(message.sent_at - at) <= BURST_WINDOW for _, at in trail.recent)
            == BURST_MESSAGES,
            Reason.NIGHT: _at_night(message.sent_at, community.policy.timezone),
        }
        return nudge(found, [sign for sign, seen in signs.items() if seen], thresholds), text

    def forget(self, user_id: str) -> None:
        for kept in (self._trails, self._heard_at, self._distress):
            for who in [who for who in kept if who[1] == user_id]:
                del kept[who]

    def communities_of(self, user_id: str) -> list[int]:
        return [community_id for community_id, member in self._heard_at if member == user_id]

    def sweep(self, now: float) -> None:
        for who in [who for who in self._trails if now - self._heard_at.get(who, 0) > BURST_WINDOW]:
            del self._trails[who]
        for who in [who for who, at in self._heard_at.items() if now - at > DAY]:
            del self._heard_at[who]
        self._distress = OrderedDict(
            (who, fresh)
            for who, known in self._distress.items()
            if (fresh := tuple(one for one in known if now - one[1] < DAY))
        )

    def _join_fragments(
        self, community: Community, trail: _Trail, message: Message, found: Assessment, thresholds: Thresholds
    ) -> tuple[Assessment, str]:
        if trail.recent and any(message.id == seen for seen, _ in trail.recent):
            # An edit or a replay. Only the newest message can still be put back in its sentence.
            if message.id != trail.recent[-1][0]:
                return found, message.text
            before = trail.fragments[:-1]
        else:
            follows = trail.recent and 0 <= message.sent_at - trail.recent[-1][1] <= FRAGMENT_GAP
            before = trail.fragments[-3:] if follows else ()
        if len(message.text.encode(errors="replace")) > FRAGMENT_BYTES:
            trail.fragments = ()
            return found, message.text
        before = tuple(fragment for fragment in before if fragment.channels == message.channels)
        text = message.text
        if before:
            sentence = _sentence([*(fragment.text for fragment in before), text])
            whole = at_thresholds(self._read_by_rules(community, sentence), thresholds)
            if whole.level.alerts and whole.level > max(found.level, *(one.level for one in before)):
                found, text = replace(whole, reasons=(*whole.reasons, Reason.SPLIT)), sentence
        trail.fragments = (*before, _Fragment(message.text, found.level, message.channels))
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


def _keep(kept: OrderedDict[_Who, T], who: _Who, value: T, most: int) -> None:
    """Past `most`, whoever was heard longest ago is forgotten."""
    kept[who] = value
    kept.move_to_end(who)
    if len(kept) > most:
        kept.popitem(last=False)


def _sentence(fragments: list[str]) -> str:
    text = fragments[0]
    for fragment in fragments[1:]:
        # Chinese runs on without spaces.
        text += fragment if min(text[-1:], fragment[:1]) >= "\u3400" else f" {fragment}"
    return text


def _at_night(moment: float, timezone: str | None) -> bool:
    return timezone is not None and not NIGHT_ENDS <= local_time(moment, timezone).hour < NIGHT_STARTS
