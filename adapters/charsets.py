"""The encodings in which Chinese and English are saved."""

import re

import chardet

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
# Windows-1252 takes any bytes, so it would turn Chinese with one damaged character into nonsense, silently.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{6}")
# Sites that say GB2312 or Big5 use the wider sets that browsers read them as.
_DECLARED = {"utf-8": "utf-8-sig", "gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs"}


def encoding_of(sample: bytes) -> str:
    known = _ENCODINGS if _NOT_WESTERN.search(sample) else (*_ENCODINGS, "cp1252")
    found = chardet.detect(sample, include_encodings=known, no_match_encoding="utf-8", compat_names=False)
    return found["encoding"] or "utf-8"


def decode(body: bytes, declared: str | None = None) -> str:
    return body.decode(_DECLARED.get(declared or "") or encoding_of(body), "replace")
