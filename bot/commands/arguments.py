"""Reading a command's arguments as people type them, full-width and in any case."""

import unicodedata


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def first_word(text: str) -> tuple[str, str]:
    """The first word made plain, and the rest as it was typed."""
    word, rest = [*text.split(maxsplit=1), "", ""][:2]
    return plain(word), rest.strip()


def whole_number(word: str) -> int | None:
    """Also as a case is written: "#41"."""
    digits = plain(word).removeprefix("#")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 19 else None
