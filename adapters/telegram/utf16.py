"""Telegram measures text in UTF-16 code units."""


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def cut(text: str, start: int = 0, end: int | None = None) -> str:
    """A slice by units, without any half of a character, which could be neither stored nor sent."""
    raw = text.encode("utf-16-le", "surrogatepass")
    return raw[2 * start : None if end is None else 2 * end].decode("utf-16-le", "ignore")


def clipped(text: str, limit: int) -> str:
    return cut(text) if units(text) <= limit else f"{cut(text, 0, limit - 1)}…"
