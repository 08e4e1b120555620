"""The member notice: what is read and who is told. Nothing is screened before it is posted."""

from contextlib import suppress
from dataclasses import replace

from ..core.card import GAP, Button, Card, Span, lines, rows
from ..core.chat import Address
from ..core.community import Community, Coverage
from ..core.errors import PlatformError, UnreachableError
from ..core.ports import Trouble
from ..core.store import communities, marks
from ..core.store.transaction import Transaction
from .commands.declaration import action
from .desk import Desk
from .wording import Wording, wording

_MARK = "notice"


def explanation(words: Wording, community: Community) -> tuple[Span, ...]:
    policy = community.policy
    return lines(
        words.spans("notice.heading"),
        words.spans(f"notice.read.{policy.coverage}"),
        GAP,
        words.spans("notice.told", days=policy.retention_days),
        GAP,
        words.spans("notice.never"),
    )


def notice_card(community: Community, loss: str | None = None) -> Card:
    words = wording(community.policy.language)

    def button(label: str, name: str, args: str = "") -> Button:
        return Button(words.text(f"notice.button.{label}"), action(name, community, args))

    opting = [button("opt_out", "optout"), button("opt_in", "optin")]
    choices = {
        Coverage.EVERYONE: opting,
        Coverage.RULES: [*opting, button("consent", "consent", "on"), button("rules_only", "consent", "off")],
        Coverage.OPT_IN: [button("include_me", "consent", "on"), opting[0]],
    }[community.policy.coverage]
    body = lines(explanation(words, community), GAP, words.spans("notice.buttons"))
    if loss:
        cause, at = loss.split()
        since = Span(words.moment(float(at), community.policy.timezone))
        body = lines(words.spans(f"notice.lost.{cause}", time=since), GAP, body)
    return Card(body, rows([*choices, button("selfcheck", "selfcheck", "on")], 2))


async def post_notice(desk: Desk, community: Community, key: str, *, anew: bool = False) -> Community:
    """Post and pin it, which starts the coverage that it states. If only its language changed, edit it."""
    platform, policy = desk.platforms[community.platform], community.policy
    to = Address(policy.notice_channel or community.chat, private=False)
    loss = await desk.store.read(marks.get, community.id, marks.LOSS)
    card, terms = notice_card(community, loss), f"{to.id} {policy.coverage} {policy.retention_days} {loss}"
    posted = await desk.store.read(marks.get, community.id, _MARK)
    if community.notice_id and community.announced and posted == terms and not anew:
        with suppress(UnreachableError):
            await platform.edit(to, community.notice_id, card)
            return community
    message_id = await platform.send(to, card, key)

    def record(tx: Transaction) -> Community:
        marks.put(tx, community.id, _MARK, terms)
        return communities.change(
            tx, community.id, lambda now: replace(now, announced=policy.coverage, notice_id=message_id)
        )

    announced = await desk.store.write(record)
    try:
        await platform.pin(to, message_id)
    except PlatformError:
        await desk.report(announced, Trouble.CANNOT_PIN)
    if community.notice_id and posted:
        # The old one no longer tells the truth.
        with suppress(PlatformError):
            await platform.delete(Address(posted.split()[0], private=False), community.notice_id)
    return announced
