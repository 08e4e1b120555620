"""Making a member a moderator by a link, where the bot cannot write to them first."""

import secrets

from ...core.card import Span
from ...core.cases.parcels import Announcement, Audience
from ...core.chat import Reply, Rights
from ...core.community import DAY, Community
from ...core.store import communities, marks, outbox
from ...core.store.transaction import Transaction
from ..access import rights_of
from ..cards.case import clip
from .arguments import whole_number
from .changes import record
from .declaration import Call
from .roster import place_on_team

LIFE = DAY


async def invite(call: Call) -> Reply:
    token = secrets.token_hex(12)
    link = call.platform.start_link(f"join_{call.community.id}_{token}")
    if link is None:
        return call.words.reply("team.pick_instead")

    def keep(tx: Transaction) -> None:
        marks.put(tx, call.community.id, _mark(tx, token), str(call.now + LIFE))
        record(tx, call, "invited")

    await call.desk.store.write(keep)
    return call.words.reply("team.invitation", link=Span(link, link=link))


async def accept_invitation(call: Call) -> Reply:
    number, _, token = call.args.partition("_")
    store = call.desk.store
    community = await store.read(communities.find_by_id, call.invocation.platform, whole_number(number) or 0)
    if (
        community is None
        or await rights_of(call.desk, community, call.user) < Rights.MEMBER
        or not await store.write(_use_up, call, community, token)
    ):
        return call.words.reply("team.bad_invitation")
    call = call.about(community)
    await place_on_team(call, call.user, appointed=True, backup=True, reachable=True)
    return call.words.reply(
        "team.joined", (call.button("team.button.on", "duty", "on"),), community=community.title
    )


def _use_up(tx: Transaction, call: Call, community: Community, token: str) -> bool:
    communities.lock(tx, community.id)
    expires = marks.get(tx, community.id, _mark(tx, token))
    marks.drop(tx, community.id, _mark(tx, token))
    if expires is None or float(expires) < call.now:
        return False
    # A link can be passed on, so the admins hear who used it.
    news = Announcement(Audience.ADMINS, "team.someone_joined", {"name": clip(call.user.name)})
    outbox.add(tx, community.id, news, call.now)
    return True


def _mark(tx: Transaction, token: str) -> str:
    return f"invitation:{tx.keys.hash('invitation', token).hex()}"
