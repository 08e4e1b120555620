import json
from datetime import datetime

import pytest
from nightlight.adapters.files import read_rows
from nightlight.core import Post
from nightlight.core.errors import InputError

from tests.web.site import item, rss

TIME = datetime.fromisoformat("2024-03-04T02:30")
OWN, FORWARDED = Post("so tired\n真的", TIME, False, "Ann"), Post("their words", TIME, True, "Ann")

_MESSAGE = {"type": "message", "date": "2024-03-04T02:30:00", "from": "Ann", "from_id": "user1"}
TELEGRAM = {
    "name": "Study group",
    "type": "private_supergroup",
    "id": 77,
    "messages": [
        {"id": 1, "type": "service", "date": "2024-03-04T02:00:00", "actor": "Ann", "title": "X", "text": ""},
        _MESSAGE | {"id": 2, "text": ["so ", {"type": "bold", "text": "tired"}, "\n真的"]},
        _MESSAGE | {"id": 3, "forwarded_from": None, "text": "their words"},
    ],
}
_DATE = '<div class="pull_right date details" title="04.03.2024 02:30:00 UTC+08:00">02:30</div>'
TELEGRAM_HTML = f"""<!DOCTYPE html><html><body>
<div class="page_header"><div class="text bold">\nStudy group\n</div></div><div class="history">
<div class="message service"><div class="body details">4 March 2024</div></div>
<div class="message default clearfix"><div class="body">{_DATE}<div class="from_name">Ann</div>
<div class="text">\nso <strong>tired</strong><br>真的\n</div></div></div>
<div class="message default clearfix joined"><div class="body">{_DATE}<div class="forwarded body">
<div class="from_name">Bo</div><div class="text">their words</div></div></div></div></div></body></html>"""

_ID = (1_709_519_400_000 - 1_420_070_400_000) << 22
DISCORD = {
    "guild": {"id": "5", "name": "Server"},
    "channel": {"id": "6", "name": "vent"},
    "messages": [
        {"id": "7", "timestamp": "2024-03-04T02:30:00+08:00", "content": OWN.text, "author": {"name": "Ann"}}
    ],
}
DISCORD_HTML = f"""<!DOCTYPE html><html><body>
<div><div class=preamble__entry>Server</div><div class=preamble__entry>Talk / vent</div></div>
<div class=chatlog__message-group><div class=chatlog__message-container data-message-id={_ID}>
<div class=chatlog__reply-content>someone else's words</div><span class=chatlog__author title=Ann>A</span>
<div class="chatlog__content chatlog__markdown"><span class=chatlog__markdown-preserve>{OWN.text}</span>
<span class=chatlog__edited-timestamp>(edited)</span></div></div></div>"""


@pytest.fixture
def read(tmp_path):
    def save_and_read(name, content, encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        (tmp_path / name).write_text(text, encoding)
        return list(read_rows(tmp_path / name))

    return save_and_read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("result.json", TELEGRAM),
        ("result.json", {"about": "", "chats": {"list": [TELEGRAM]}}),
        ("messages.html", TELEGRAM_HTML),
    ],
)
def test_telegram_desktop(read, name, content):
    rows = read(name, content)
    assert [(row.post, row.source) for row in rows] == [(OWN, "Study group"), (FORWARDED, "Study group")]
    assert rows[0].link == ("https://t.me/c/77/2" if name.endswith("json") else None)


def test_discord_chat_exporter(read):
    [from_json], [from_html] = read("vent.json", DISCORD), read("vent.html", DISCORD_HTML)
    assert [(row.post, row.source) for row in (from_json, from_html)] == [(OWN, "#vent")] * 2
    assert from_json.link == "https://discord.com/channels/5/6/7"
    table = f'AuthorID,Author,Date,Content\n"1","Ann","2024-03-04T02:30:00.0000000+08:00","{OWN.text}"'
    assert read("vent.csv", table)[0].post == Post(OWN.text, TIME, None, "Ann")


def test_a_telegram_account_with_its_oddities(read, caplog):
    namesake = _MESSAGE | {"id": 5, "from_id": "user2", "text": "hi", "gift_id": 2**64 - 1}
    group = TELEGRAM | {
        "messages": [_MESSAGE | {"text": "a\x01b \\x01"}, {"id": 4, "type": "unsupported"}, namesake]
    }
    saved = {"type": "saved_messages", "id": 1, "messages": [_MESSAGE | {"text": "a note"}]}
    rows = read("result.json", json.dumps({"chats": {"list": [group, saved]}}).replace("\\u0001", "\\x01"))
    assert [(row.post.text, row.post.user, row.source) for row in rows] == [
        ("a\x01b \\x01", "Ann", "Study group"),
        ("hi", "Ann (user2)", "Study group"),
        ("a note", "Ann", "result.json"),
    ]
    assert not caplog.text


def test_an_escape_is_mended_wherever_a_large_export_is_cut(read):
    texts = ["\x01\\x" * count for count in range(1, 700)]
    export = TELEGRAM | {"messages": [_MESSAGE | {"text": text} for text in texts]}
    rows = read("result.json", json.dumps(export).replace("\\u0001", "\\x01"))
    assert [row.post.text for row in rows] == texts


@pytest.mark.parametrize(("shown", "user"), [("Ann via @gif", "Ann"), ("Deleted Account", None)])
def test_a_sender_in_telegrams_html(read, shown, user):
    assert [row.post.user for row in read("messages.html", TELEGRAM_HTML.replace("Ann", shown))] == [user] * 2


def test_a_long_page_loses_no_message_and_no_sender(read):
    start, joined, end = TELEGRAM_HTML.partition('<div class="message default clearfix joined">')
    more = (joined + end).removesuffix("</div></body></html>")
    assert [row.post for row in read("messages.html", start + more * 2000)] == [OWN] + [FORWARDED] * 2000


def test_discords_notices_quotes_and_forwards(read):
    [message] = DISCORD["messages"]
    notice = message | {"type": "ChannelPinnedMessage", "content": "Pinned a message."}
    forward = message | {"content": "", "forwardedMessage": {"content": FORWARDED.text}}
    assert [row.post for row in read("vent.json", DISCORD | {"messages": [notice, forward]})] == [FORWARDED]
    quote = "<div class=chatlog__markdown-quote><div></div><div>so tired</div></div>真的"
    assert read("vent.html", DISCORD_HTML.replace(OWN.text, quote))[0].post == OWN


@pytest.mark.parametrize("stamp", ["3/14/2024 2:30\u202fAM", "14.03.2024 02:30", "2024/3/14 上午 02:30"])
def test_discord_chat_exporters_plain_text(read, stamp):
    rule = "=" * 62
    lines = [rule, "Guild: Server", "Channel: Talk / vent", rule, ""]
    lines += f"[{stamp}] Ann (pinned)", "so tired", "", "[1] 真的", "", "{Embed}", "A headline", "", ""
    lines += f"[{stamp}] Bo", "here", "", "", rule, "Exported 2 message(s)", rule
    time = TIME.replace(day=14)
    assert [(row.post, row.source) for row in read("vent.txt", "\r\n".join(lines))] == [
        (Post("so tired\n\n[1] 真的", time, None, "Ann"), "#vent"),
        (Post("here", time, None, "Bo"), "#vent"),
    ]


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-16"])
def test_a_saved_feed_with_no_declared_encoding(read, encoding):
    [row] = read("saved", rss(item("我真的很累了，不知道明天在哪", "https://blog.example/1")), encoding)
    assert (row.post.text, row.source) == ("我真的很累了，不知道明天在哪", "Night notes")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "[12:00] one\n\n  \n{two}\n"),
        ("a.jsonl", '{"text": "[12:00] one"}\n\n{"text": null}\n{"id": 3}\n{"Content": "{two}"}'),
        ("a.json", '{"text": "[12:00] one"}\n{"text": "{two}"}'),
        ("a.jsonl", '[\n{"text": "[12:00] one"},\n"{two}"]'),
    ],
)
def test_lines_and_lists(read, name, content):
    assert [row.post.text for row in read(name, content)] == ["[12:00] one", "{two}"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "one"}\n{"text": "tw', "line 2 is not JSON"),
        ("a.jsonl", '{"said": "one"}', "--column"),
        ("a.json", json.dumps(TELEGRAM)[:-40], "cut short"),
        ("a.json", '{\n"colour": "blue"}', "no list of messages"),
        ("a.html", "<html><body><p>A page</p>", "no export"),
        ("a.xml", "<notes><note>one</note></notes>", "no whole RSS"),
    ],
)
def test_other_files_are_refused_and_never_taken_for_empty(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)
