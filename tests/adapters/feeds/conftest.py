import pytest
from nightlight.bot.feeds.outside import open_outside
from nightlight.bot.settings import Settings


@pytest.fixture
async def outside(site):
    """The site is the operator's SearXNG, RSSHub and Mastodon at once."""
    opened = open_outside(
        Settings(
            searxng_url=f"{site.url}/searx/", rsshub_url=f"{site.url}/hub?key=sesame", mastodon_url=site.url
        )
    )
    yield opened
    await opened.web.close()
