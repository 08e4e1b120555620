"""Show: the one way to a member's words, and every use of it is logged."""

from ...core.card import GAP, Card, Span, Style, lines
from ...core.cases.case import Case, Excerpt, Note
from ...core.cases.lifecycle import Attended
from ...core.chat import Reply, Rights
from ...core.store import cases
from ..cards.case import clip, hidden_name
from .arguments import whole_number
from .casework import apply
from .declaration import Call, Command
from .lookup import on_case

# Short enough for any platform's message, even when every character is escaped or counts double.
CARD_LENGTH = 1500
PAGE = 5


@on_case()
async def show(call: Call, case: Case, rest: str) -> Reply:
    words, store = call.words, call.desk.store
    skip = min(whole_number(rest) or 0, 2**31)
    await apply(call, case, Attended(call.user), "viewed")
    excerpts = await store.read(cases.excerpts, case.id, PAGE + 1, skip)
    notes = await store.read(cases.notes, case.id, PAGE + 1, skip)
    assert case.subject is not None
    profile = (
        (Span(words.text("casework.profile"), link=case.subject.profile),) if case.subject.profile else ()
    )
    blocks = [lines(words.spans("casework.shown", number=case.id, name=hidden_name(case.subject)), profile)]
    blocks += [block for excerpt in reversed(excerpts[:PAGE]) for block in _excerpt(call, excerpt)]
    blocks += [_note(call, note) for note in reversed(notes[:PAGE])]
    *first, last = _packed(blocks)
    more = max(len(excerpts), len(notes)) > PAGE
    earlier = ((call.button("general.earlier", "show", f"{case.id} {skip + PAGE}"),),) if more else ()
    return Reply((*map(Card, first), Card(last, earlier)), secret=True)


def _excerpt(call: Call, excerpt: Excerpt) -> list[tuple[Span, ...]]:
    words, text = call.words, excerpt.text
    kind = "asked" if excerpt.asked else "borrowed" if excerpt.borrowed else "wrote"
    time = Span(words.moment(excerpt.sent_at, call.community.policy.timezone), link=excerpt.link)
    quotes = [
        (Span(text[at : at + CARD_LENGTH], Style.QUOTE, foreign=True),)
        for at in range(0, len(text), CARD_LENGTH)
    ]
    return [lines(words.spans(f"casework.excerpt.{kind}", time=time), *quotes[:1]), *quotes[1:]]


def _note(call: Call, note: Note) -> tuple[Span, ...]:
    time = Span(call.words.moment(note.written_at, call.community.policy.timezone))
    heading = call.words.spans("casework.note_by", name=clip(note.author.name), time=time)
    return lines(heading, (Span(note.text, Style.QUOTE, foreign=True),))


def _packed(blocks: list[tuple[Span, ...]]) -> list[tuple[Span, ...]]:
    """As few cards as will hold the blocks. The first, a short heading, never stands alone."""
    bodies = [lines(*blocks[:2])]
    for block in blocks[2:]:
        if sum(len(span.text) for span in (*bodies[-1], *block)) <= CARD_LENGTH:
            bodies[-1] = lines(bodies[-1], GAP, block)
        else:
            bodies.append(block)
    return bodies


SHOW = Command("show", Rights.MODERATOR, show, listed=False, metered=False)
