"""Fold each character to its plain form: lower case, no accent, half width, Simplified."""

import unicodedata
from functools import cache

from opencc import OpenCC

HAN = "\u3400-\u9fff\U00020000-\U0003ffff"

# Apostrophes go, because half of chat leaves them out. The rest is markup, or fillers that draw nothing.
_DROPPED = "'‘’ʼ´`′|~\u115f\u1160\u3164\uffa0\u2800"
_LOOKALIKES = zip(
    "аеорсухіѕјкмтαεικορτυνıøłᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ",
    "aeopcyxisjkmtaeikoptuviolabcdefghijklmnoprstuvwyz",
    strict=True,
)
# The Han characters are variants that OpenCC converts only inside phrases, or not at all.
_VARIANTS = zip("著妳祢牠託藉瞭幺么麽亖", "着你你它托借了么么么死", strict=True)
_SPECIAL = {
    **dict.fromkeys(_DROPPED, ""),
    **dict.fromkeys("_-‐‑\t", " "),
    **dict.fromkeys("\n\r\x0b\x0c\x85\u2028\u2029", "\n"),
    **dict.fromkeys("“”„«»「」『』", '"'),
    **dict.fromkeys("、–—", ","),
    **dict(_LOOKALIKES),
    **dict(_VARIANTS),
}
_INVISIBLE = {"Cc", "Cf", "Cs", "Me", "Mn"}
_SKIN_TONES = range(0x1F3FB, 0x1F400)
# Far more characters than a community uses, so only a flood of odd ones is folded afresh each time.
_REMEMBERED = 40_000


@cache
def _converters() -> tuple[OpenCC, ...]:
    return OpenCC("hk2s"), OpenCC("tw2s")


def _fold(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if unicodedata.category(character) in _INVISIBLE or ord(character) in _SKIN_TONES:
        return ""
    plain = unicodedata.normalize("NFKD", character).casefold()
    if plain != character:
        return "".join(map(_fold, plain))
    if unicodedata.category(character) == "Lo":
        for converter in _converters():
            plain = converter.convert(plain)
    return _SPECIAL.get(plain, plain)


class _Folds(dict[int, str]):
    """A table for `str.translate` that fills as characters are met, so nothing is built at start."""

    def __missing__(self, code: int) -> str:
        plain = _fold(chr(code))
        if len(self) < _REMEMBERED:
            self[code] = plain
        return plain


FOLDS = _Folds()
_ASCII = bytes(ord(FOLDS[code] or "\0") if code < 128 else code for code in range(256))
_ASCII_DROPPED = bytes(code for code in range(128) if not FOLDS[code])


def fold(text: str) -> str:
    if text.isascii():
        # Several times faster than `str.translate`, on the commonest kind of message.
        return text.encode().translate(_ASCII, _ASCII_DROPPED).decode()
    return text.translate(FOLDS)
