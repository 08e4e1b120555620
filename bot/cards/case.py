"""The card on a case, and the list that stands in for a crowd of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.assessment import Level, Reason
from ...core.card import Button, Card, Span, Style, lines, rows
from ...core.cases.case import Case, Excerpt, Occasion, Status
from ...core.chat import Origin, Person
from ...core.community import HOUR, Community
from ...core.store import cases
from ...core.store.transaction import Transaction
from ..commands.declaration import action
from ..wording import Wording, wording

NAME_LENGTH = 80
MOST_REASONS = 4
RECENT_EXCERPTS = 50


@dataclass(frozen=True)
class CaseView:
    """A case with the excerpt that its card describes: the gravest of the latest hour."""

    case: Case
    excerpt: Excerpt | None


def view_case(tx: Transaction, community_id: int, case_id: int) -> CaseView | None:
    case = cases.get(tx, community_id, case_id)
    if case is None:
        return None
    recent = cases.excerpts(tx, case_id, RECENT_EXCERPTS)
    telling = [one for one in recent if one.level.alerts or one.asked] or recent
    fresh = (one for one in telling if one.sent_at >= telling[0].sent_at - HOUR)
    return CaseView(case, max(fresh, key=lambda one: one.level, default=None))


def case_card(
    community: Community, view: CaseView, occasion: Occasion | None = None, ping: tuple[str, ...] = ()
) -> Card:
    words, case, excerpt = wording(community.policy.language), view.case, view.excerpt
    if case.subject is None or excerpt is None:
        key = "case.withdrawn" if case.status is Status.WITHDRAWN else "case.erased"
        return Card(words.spans(key, number=case.id, community=community.title), silent=True)
    reasons = [words.text(f"case.reason.{reason}") for reason in excerpt.reasons[:MOST_REASONS]]
    if case.asked_at is not None:
        reasons.insert(0, words.text("case.reason.asked"))
    place = clip(" › ".join(filter(None, (community.title, excerpt.place))), 2 * NAME_LENGTH)
    why = words.listing(reasons) or words.text(f"case.reason.{Reason.WORDING}")
    body = lines(
        words.spans("case.title", level=Span(level_name(words, case), Style.BOLD), number=case.id),
        words.spans(f"case.origin.{case.origin}") if case.origin is not Origin.CHAT else (),
        words.spans(f"case.occasion.{occasion}") if occasion not in (None, Occasion.NEW) else (),
        words.spans("case.where", place=place),
        words.spans("case.when", time=Span(words.moment(excerpt.sent_at, community.policy.timezone))),
        words.spans("case.who", name=hidden_name(case.subject)),
        words.spans("case.why", reasons=Span(why)),
        words.spans("case.borrowed") if excerpt.borrowed else (),
        (Span(words.text("case.link"), link=excerpt.link),) if excerpt.link else (),
        words.spans(f"case.status.{case.status}", name=clip(case.moderator.name) if case.moderator else ""),
    )
    return Card(body, _buttons(words, community, case), ping=ping)


def list_card(community: Community, crowd: Sequence[Case], ping: tuple[str, ...] = ()) -> Card:
    """It names nobody, so it needs no blanking later."""
    words = wording(community.policy.language)
    body = lines(
        words.spans("case.crowd", count=len(crowd), community=clip(community.title)),
        *(
            words.spans("case.crowd_line", level=Span(level_name(words, case)), number=case.id)
            for case in crowd
        ),
    )
    return Card(body, rows((open_button(community, case) for case in crowd), 5), ping=ping)


def open_button(community: Community, case: Case) -> Button:
    return Button(f"#{case.id}", action("case", community, case.id))


def level_name(words: Wording, case: Case) -> str:
    asked = case.asked_at is not None and case.level is not Level.URGENT
    return words.text(f"case.level.{'asked' if asked else case.level}")


def hidden_name(person: Person) -> Span:
    name = f"{clip(person.name)} ({clip(person.handle)})" if person.handle else clip(person.name)
    return Span(name, Style.SPOILER, foreign=True)


def clip(name: str, length: int = NAME_LENGTH) -> str:
    """One short line, so that a name cannot pass for another line of the card or turn it around."""
    line = " ".join(name.translate(_DIRECTION_MARKS).split()) or "?"
    return line if len(line) <= length else f"{line[: length - 1]}…"


_DIRECTION_MARKS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])


def _buttons(words: Wording, community: Community, case: Case) -> tuple[tuple[Button, ...], ...]:
    def button(label: str, name: str) -> Button:
        return Button(words.text(f"case.button.{label}"), action(name, community, case.id))

    show = button("show", "show")
    if case.closed:
        return ((show,),)
    claimed = case.status is Status.CLAIMED
    extras = [button("hand_over", "handover")] if claimed else []
    if case.origin is Origin.FEED:
        extras.append(button("do_not_contact", "nocontact"))
    claim = button("still_on_it" if claimed else "claim", "claim")
    return rows([show, claim, button("resolve", "resolve"), button("false_alarm", "falsealarm"), *extras], 2)
