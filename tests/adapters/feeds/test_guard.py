"""The guard is only ever tried against a fake resolver and transport."""

from ipaddress import IPv6Address, ip_address

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nightlight.adapters.feeds.guard import is_public
from nightlight.adapters.feeds.problems import FetchError, Problem

from tests.web.fake_network import FakeNetwork, answer

PUBLIC = "93.184.216.34"
PROXY = httpx.URL("http://me:secret@proxy.example:3128")
INNER = [
    *(
        "127.0.0.1",
        "10.1.2.3",
        "172.16.0.9",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
    ),
    *(
        "::1",
        "::",
        "fe80::1",
        "fd00::1",
        "fec0::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:7f00:1::",
        "::a00:1",
    ),
]


async def problem(web, address):
    with pytest.raises(FetchError) as raised:
        await web.get(address, robots=False)
    return raised.value.problem


@pytest.mark.parametrize("proxy", [None, PROXY])
async def test_no_inner_address_is_reached_by_number_by_name_or_beside_a_public_one(proxy):
    network = FakeNetwork({})
    web = network.web(proxy=proxy)
    for inner in INNER:
        network.names |= {"blog.example": [inner], "mixed.example": [f"{PUBLIC} {inner}"]}
        for host in (f"[{inner}]" if ":" in inner else inner, "blog.example", "mixed.example"):
            assert await problem(web, f"http://{host}/feed") is Problem.PRIVATE
    assert network.connected == []


async def test_the_connection_goes_to_the_address_that_was_checked_and_tls_to_the_name():
    network = FakeNetwork({"blog.example": [PUBLIC, "127.0.0.1"]}, answer(body="hello"))
    web = network.web()
    assert (await web.get("https://blog.example/feed", robots=False)).text == "hello"
    assert network.tls_names == ["blog.example"]
    assert b"Host: blog.example\r\n" in network.written

    assert await problem(web, "https://blog.example/feed") is Problem.PRIVATE
    assert network.connected == [(PUBLIC, 443)]


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ("http://10.0.0.5/admin", Problem.PRIVATE),
        ("//inner.example/", Problem.PRIVATE),
        ("file:///tmp/notes", Problem.BAD_ADDRESS),
        ("http://user:word@blog.example/", Problem.BAD_ADDRESS),
    ],
)
async def test_a_redirect_is_checked_like_the_first_address(location, expected):
    network = FakeNetwork(
        {"blog.example": [PUBLIC], "inner.example": ["10.0.0.5"]}, answer(302, location=location)
    )
    assert await problem(network.web(), "http://blog.example/feed") is expected
    assert network.connected == [(PUBLIC, 80)]


async def test_robots_txt_cannot_redirect_inwards_either():
    network = FakeNetwork({"blog.example": [PUBLIC]}, answer(302, location="http://10.0.0.5/"))
    with pytest.raises(FetchError):
        await network.web().get("http://blog.example/feed")
    assert network.connected == [(PUBLIC, 80)]


@pytest.mark.parametrize(("scheme", "port"), [("http", 80), ("https", 443)])
async def test_a_proxy_is_given_the_checked_address_and_no_name_to_resolve(scheme, port):
    network = FakeNetwork({"blog.example": [PUBLIC]}, [b"HTTP/1.1 200 OK\r\n\r\n", answer(body="hello")])
    download = await network.web(proxy=PROXY).get(f"{scheme}://blog.example/feed", robots=False)

    assert download.text == "hello"
    assert network.connected == [("proxy.example", 3128)]
    to_proxy, to_site = network.written.split(b"\r\n\r\n", 1)
    assert to_proxy.startswith(f"CONNECT {PUBLIC}:{port} ".encode())
    assert b"blog.example" not in to_proxy
    assert b"Proxy-Authorization: Basic " in to_proxy
    assert b"Authorization" not in to_site
    assert network.tls_names == ["blog.example"] * (scheme == "https")


async def test_a_proxy_that_refuses_is_named_and_not_gone_round():
    network = FakeNetwork({"blog.example": [PUBLIC]}, answer(403))
    assert await problem(network.web(proxy=PROXY), "https://blog.example/") is Problem.PROXY
    assert network.connected == [("proxy.example", 3128)]


async def test_the_operator_allows_one_port_of_one_host_which_is_reached_directly():
    network = FakeNetwork({"rsshub": ["10.0.0.7"], "alias.example": ["10.0.0.7"]}, answer())
    web = network.web([("rsshub", 1200)], PROXY)
    await web.get("http://rsshub:1200/weibo", robots=False)
    assert await problem(web, "http://rsshub:5432/") is Problem.PRIVATE
    assert await problem(web, "http://alias.example:1200/") is Problem.PRIVATE
    assert network.connected == [("10.0.0.7", 1200)]


async def test_a_token_does_not_follow_a_redirect_to_another_host():
    names = {"social.example": [PUBLIC], "other.example": [PUBLIC]}
    network = FakeNetwork(names, answer(302, location="https://other.example/"), answer())
    await network.web().get("https://social.example/", {"Authorization": "Bearer sesame"}, robots=False)
    assert network.written.count(b"sesame") == 1


@given(st.ip_addresses(v=4) | st.ip_addresses(network="10.0.0.0/8"))
def test_an_ipv4_address_is_judged_the_same_inside_an_ipv6_one(address):
    wrapped = ip_address(f"::ffff:{address}"), ip_address(f"64:ff9b::{address}")
    assert {is_public(one) for one in (*wrapped, IPv6Address(0x2002 << 112 | int(address) << 80))} == {
        is_public(address)
    }
