"""A web site on loopback, and the documents that it serves."""

import json
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Answer:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Seconds, or an event to wait for.
    delay: float | threading.Event = 0


@dataclass
class Visit:
    path: str
    query: dict
    headers: object
    at: float
    status: int = 0


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a body, an Answer, or a function from the Visit to either."""

    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.pages = {}
        self.visits = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def serve(self, path, page):
        self.pages[path] = page
        return self.url + path

    def asked(self, path):
        return [visit for visit in self.visits if visit.path == path]

    def handle_error(self, request, client_address):
        """Clients hang up on oversized and slow answers."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site, target = self.server, urlsplit(self.path)
        visit = Visit(target.path, dict(parse_qsl(target.query)), self.headers, monotonic())
        site.visits.append(visit)
        page = site.pages.get(target.path, Answer(status=404))
        page = page(visit) if callable(page) else page
        answer = page if isinstance(page, Answer) else Answer(page)
        if isinstance(answer.delay, threading.Event):
            answer.delay.wait(60)
        else:
            site.closing.wait(answer.delay)
        body = answer.body if isinstance(answer.body, str | bytes) else json.dumps(answer.body)
        body = body.encode() if isinstance(body, str) else body
        etag = f'"{zlib.crc32(body)}"'
        unchanged = answer.status == 200 and self.headers["If-None-Match"] == etag
        visit.status, body = (304, b"") if unchanged else (answer.status, body)
        self.send_response(visit.status)
        for name, value in ({"ETag": etag, "Content-Length": len(body)} | answer.headers).items():
            self.send_header(name, value)
        with suppress(OSError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def redirect(to):
    return Answer(status=302, headers={"Location": to})


def item(text, link="", author="", title="", hours_ago=1, html=None):
    time = "" if hours_ago is None else format_datetime(datetime.now(UTC) - timedelta(hours=hours_ago))
    fields = {
        "title": title,
        "link": link,
        "author": author,
        "pubDate": time,
        "description": html or escape(text),
    }
    inner = "".join(f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value)
    return f"<item>{inner}</item>"


def rss(*items, title="Night notes"):
    return f'<rss version="2.0"><channel><title>{escape(title)}</title>{"".join(items)}</channel></rss>'


def article(text, head=""):
    filler = "<p>The bus was late again this morning. The timetable lists route 4 every hour.</p>"
    return (
        f"<html><head><title>A blog</title>{head}</head><body><nav><a href='/'>Home</a></nav>"
        f"<article>{filler * 3}<p>{escape(text)}</p></article>"
        "<div id='comments' class='comments'><p>A reader wrote this comment.</p></div></body></html>"
    )


def status(number, text, user="ann", **account):
    return {
        "id": str(number),
        "url": f"https://social.example/@{user}/{number}",
        "created_at": datetime.now(UTC).isoformat(),
        "visibility": "public",
        "content": f"<p>{escape(text)}</p>",
        "account": {"acct": user, "url": f"https://social.example/@{user}", "indexable": True} | account,
    }


def timeline(statuses):
    """Pages as Mastodon does: the newest, or with `min_id` those just after it, newest first."""

    def page(visit):
        limit, after = int(visit.query["limit"]), visit.query.get("min_id")
        newer = [one for one in statuses if int(one["id"]) > int(after or 0)]
        return (newer[:limit] if after else newer[-limit:])[::-1]

    return page


def searxng(hits):
    """Hits are (address, title, snippet), ten a page."""

    def page(visit):
        start = 10 * (int(visit.query["pageno"]) - 1)
        results = [
            dict(zip(("url", "title", "content"), hit, strict=True)) for hit in hits[start : start + 10]
        ]
        return {"results": results, "unresponsive_engines": []}

    return page
