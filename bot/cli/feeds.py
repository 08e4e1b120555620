"""`nightlight feeds`."""

from typing import Annotated

import typer

from .options import TOP, Html, JsonLines, Top

feeds = typer.Typer(
    help="Follow public feeds without a chat platform.", no_args_is_help=True, rich_markup_mode=None
)

Listed = Annotated[list[str], typer.Argument(metavar="FEED...", help="Numbers from the list, or addresses.")]


@feeds.command()
def add(addresses: Annotated[list[str], typer.Argument(metavar="ADDRESS...")]) -> None:
    """Add a feed, a site, a Mastodon timeline or #hashtag, a Weibo page or weibo:keyword."""
    from .feed_list import add_feeds

    raise typer.Exit(0 if add_feeds(addresses) else 1)


@feeds.command("list")
def show() -> None:
    """List the feeds, with their health."""
    from .feed_list import print_feeds

    print_feeds()


@feeds.command("remove", help="Forget feeds.")
@feeds.command("resume", help="Read paused feeds again.")
@feeds.command("pause", help="Stop reading feeds for now.")
def change(context: typer.Context, named: Listed) -> None:
    from .feed_list import change_feeds

    change_feeds(context.info_name or "", named)


@feeds.command()
def silence(
    named: Annotated[str, typer.Argument(metavar="AUTHOR", help="A finding's author, or its link.")],
    undo: Annotated[bool, typer.Option("--undo", help="Read SITE/NAME again.")] = False,
) -> None:
    """Do not contact: erase an author's findings, and leave them out of crawls and searches."""
    from .feed_silence import silence_author, unsilence_author

    (unsilence_author if undo else silence_author)(named)


@feeds.command()
def crawl(as_json: JsonLines = False, html: Html = None, top: Top = TOP) -> None:
    """Read what is new in each feed, and rank it. The report also holds the last 14 days' findings."""
    from .feed_crawl import crawl_once

    raise typer.Exit(0 if crawl_once(as_json, html, top) else 1)
