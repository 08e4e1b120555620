import asyncio
import gzip
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from nightlight.adapters.feeds.guard import Guard
from nightlight.adapters.feeds.problems import FetchError, Problem
from nightlight.adapters.feeds.web import Web

from tests.web.site import Answer, redirect


async def failure(web, address):
    with pytest.raises(FetchError) as raised:
        await web.get(address)
    return raised.value


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (Answer(status=404), Problem.GONE),
        (Answer(status=403), Problem.REFUSED),
        (Answer(status=502), Problem.SERVER_ERROR),
        (redirect("/page"), Problem.REDIRECTS),
        (Answer(headers={"Content-Length": 10_000_001}), Problem.TOO_BIG),
        (Answer(gzip.compress(bytes(10_000_001)), headers={"Content-Encoding": "gzip"}), Problem.TOO_BIG),
        (Answer("not gzip", headers={"Content-Encoding": "gzip"}), Problem.UNREACHABLE),
    ],
)
async def test_a_failure_names_its_cause(site, outside, page, expected):
    assert (await failure(outside.web, site.serve("/page", page))).problem is expected


async def test_five_redirects_lead_to_a_compressed_page_in_its_declared_encoding(site, outside):
    for hop in range(5):
        site.serve(f"/{hop}", redirect(f"/{hop + 1}"))
    headers = {"Content-Encoding": "gzip", "Content-Type": "text/html; charset=GB2312"}
    site.serve("/5", Answer(gzip.compress("很累".encode("gbk")), headers=headers))
    assert (await outside.web.get(f"{site.url}/0")).text == "很累"


async def test_a_download_that_never_ends_is_given_up(site):
    web = Web(Guard([("127.0.0.1", site.server_port)]), seconds=0.05)
    with pytest.raises(FetchError) as raised:
        await web.get(site.serve("/page", Answer(delay=60)), robots=False)
    assert raised.value.problem is Problem.SLOW
    await web.close()


async def test_robots_txt_is_read_once_and_holds_after_a_redirect_too(site, outside):
    site.serve("/robots.txt", "User-agent: nightlight\nDisallow: /*/private\n\nUser-agent: *\nDisallow: /")
    await asyncio.gather(*(outside.web.get(site.serve(f"/{name}", "open")) for name in "abc"))
    hidden = site.serve("/ann/private", "hidden")
    for address in hidden, site.serve("/moved", redirect(hidden)):
        assert (await failure(outside.web, address)).problem is Problem.ROBOTS
    assert len(site.asked("/robots.txt")) == 1
    assert not site.asked("/ann/private")


async def test_nothing_is_read_while_robots_txt_fails(site, outside):
    site.serve("/robots.txt", Answer(status=503))
    assert (await failure(outside.web, site.serve("/page", "open"))).problem is Problem.NO_ROBOTS
    assert not site.asked("/page")


async def test_requests_to_one_host_keep_its_crawl_delay_apart(site, outside):
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 0.1")
    started = asyncio.get_running_loop().time()
    await asyncio.gather(*(outside.web.get(site.serve(f"/{name}", "open")) for name in "abc"))
    assert site.visits[-1].at >= started + 0.3


@pytest.mark.parametrize("as_date", [False, True])
@pytest.mark.parametrize("status", [429, 503])
async def test_retry_after_pauses_the_whole_host(site, outside, as_date, status):
    after = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True) if as_date else "3600"
    for address in (
        site.serve("/one", Answer(status=status, headers={"Retry-After": after})),
        site.serve("/two", ""),
    ):
        error = await failure(outside.web, address)
        assert error.retry_after == pytest.approx(3600, abs=120)
    assert error.problem is Problem.BUSY
    assert not site.asked("/two")
