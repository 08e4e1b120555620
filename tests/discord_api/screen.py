"""What a Discord client would show of a message."""

import copy
import re

_MARKUP = re.compile(
    r"\\(?P<escaped>[^0-9A-Za-z\s])"
    r"|\[(?P<label>(?:\\.|[^\]\\])*)\]\(<[^>]*>\)"
    r"|<(?P<address>https?://[^>\s]*)>"
    r"| <@&\d+>|\*\*|\|\||^> |\u200b",
    re.MULTILINE,
)


def plain(markdown):
    return _MARKUP.sub(
        lambda found: found["escaped"] or found["address"] or plain(found["label"] or ""), markdown
    )


class Shown:
    """One of the backend's messages, as it stood when someone looked."""

    def __init__(self, message):
        self.message = copy.copy(message)

    @property
    def markdown(self):
        return "\n".join([self.message.content, *(embed["description"] for embed in self.message.embeds)])

    @property
    def text(self):
        return plain(self.markdown)

    @property
    def buttons(self):
        """Each label, with its button's id."""
        return {
            one["label"]: one.get("custom_id") for row in self.message.components for one in row["components"]
        }
