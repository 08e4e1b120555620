"""The encodings in which Chinese and English are saved."""

import re

import chardet

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Each older encoding takes nearly any bytes, so one damaged character would turn a whole Chinese file into
# nonsense that flags nothing. They are offered only where the bytes could be theirs.
_CHINESE_IN_UTF8 = re.compile(rb"(?:[\xe3-\xe9\xef][\x80-\xbf]{2}){4}")
_CHINESE = re.compile(rb"[\x80-\xff]{6}|(?:[\x81-\xfe][\x40-\xfe]){4}")
# chardet weighs only the start of what it is given. The first bytes stay, for a feed's own declaration.
_LONG_ASCII = re.compile(rb"([\x01-\x7f]{20})[\x01-\x7f]+")
# Sites that say GB2312 or Big5 use the wider sets that browsers read them as.
_DECLARED = {"utf-8": "utf-8-sig", "gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs"}


def encoding_of(sample: bytes) -> str:
    is_wide = sample.startswith((b"\xff\xfe", b"\xfe\xff")) or 0 in sample[:200]
    older = ("gb18030", "big5hkscs") if _CHINESE.search(sample) else ("gb18030", "big5hkscs", "cp1252")
    found = chardet.detect(
        sample if is_wide else sample[:200] + _LONG_ASCII.sub(rb"\1", sample[200:]),
        include_encodings=_UNICODE if _CHINESE_IN_UTF8.search(sample) else _UNICODE + older,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


def decode(body: bytes, declared: str | None = None) -> str:
    return body.decode(_DECLARED.get(declared or "") or encoding_of(body), "replace")
