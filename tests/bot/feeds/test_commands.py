import threading

from nightlight.adapters.feeds.services import Outside
from nightlight.bot.commands import search
from nightlight.core.store import feeds

from tests.scenarios.world import ORDINARY, RISK, URGENT
from tests.web.fake_network import FakeNetwork
from tests.web.site import Answer, article, item, rss, searxng


async def answer(world, who, name, args=""):
    return (await world.command(who, name, args))[0]


async def test_an_admin_manages_the_feeds(world, site):
    address = site.serve("/feed", rss(item(ORDINARY)))
    assert "Only this community's admins" in (await answer(world, "member", "feeds", f"add {address}")).text
    assert "No public feeds" in (await answer(world, "admin", "feeds")).text
    assert "Added 1. Night notes" in (await answer(world, "admin", "feeds", f"Add {address}")).text
    assert "already listed" in (await answer(world, "admin", "feeds", address)).text
    assert "NIGHTLIGHT_RSSHUB_URL" in (await answer(world, "admin", "feeds", "add weibo:累")).text

    await world.command("admin", "feeds", "pause 1")
    await world.wait(60)
    assert "paused" in (await answer(world, "admin", "feeds")).text
    await world.command("admin", "feeds", "resume #1")
    await world.wait(0)
    assert "1 posts so far, 0 flagged" in (await answer(world, "admin", "feeds", "list")).text
    assert "Removed 1." in (await answer(world, "admin", "feeds", "remove 1")).text
    assert "No feed has that number" in (await answer(world, "admin", "feeds", "remove 1")).text
    assert "changed the feeds: remove 1" in (await answer(world, "admin", "audit")).text


async def test_an_address_from_chat_never_reaches_a_private_network(world):
    network = FakeNetwork({"localhost": ["127.0.0.1"], "blog.example": ["10.0.0.5"]})
    world.service.desk.outreach.outside = Outside(network.web())
    for address in "localhost:8080", "http://192.168.1.1/", "blog.example", "https://blog.example/tags/vent":
        assert "private network" in (await answer(world, "admin", "feeds", f"add {address}")).text
    assert network.connected == []


async def test_a_full_list_is_paged_and_takes_no_more(world, site, monkeypatch):
    monkeypatch.setattr(feeds, "MAX_FEEDS", 9)
    for number in range(9):
        await world.service.desk.store.write(feeds.add, 1, "feed", f"{site.url}/{number}", f"Blog {number}")
    assert "up to 9 feeds" in (await answer(world, "admin", "feeds", "add " + site.serve("/a", rss()))).text
    [last] = await world.press("admin", await answer(world, "admin", "feeds"), "Next page")
    assert ("Blog 8" in last.text, "Blog 7" in last.text, last.buttons) == (True, False, ["Previous page"])


async def test_a_search_shows_progress_then_a_ranked_list_and_words_only_on_request(world, site, monkeypatch):
    monkeypatch.setattr(search, "PATIENCE_SECONDS", 0)
    release = threading.Event()
    pages = {"/risk": RISK, "/urgent": URGENT, "/calm": ORDINARY}
    hits = [
        (site.serve(path, Answer(article(text), delay=release)), "A blog", "…")
        for path, text in pages.items()
    ]
    site.serve("/search", searxng(hits))
    assert "Only this community's moderators" in (await answer(world, "member", "search", "tired")).text
    assert "commas" in (await answer(world, "admin", "search")).text

    card = await answer(world, "admin", "search", "so tired，不想活")
    assert "Searching" in card.text
    release.set()
    for inquiry in world.service.desk.outreach.searches.values():
        await inquiry.task
    [card] = await world.press("admin", card, "See how far it is")
    assert {visit.query["q"] for visit in site.asked("/search")} == {"so tired", "不想活"}
    assert "2 of 3 public posts" in card.text
    assert card.text.index("Urgent") < card.text.index("Risk")
    assert "kill myself" not in card.text

    assert URGENT in (await world.press("admin", card, "Show 1"))[0].text
    assert "Only this community's moderators" in (await world.press("member", card, "Show 1"))[0].text
    assert "viewed hit 1" in (await answer(world, "admin", "audit")).text
    await world.wait(31)
    assert not any(URGENT in seen.text for seen in world.inbox("admin"))
    assert "expired" in (await world.press("admin", card, "Show 1"))[0].text
