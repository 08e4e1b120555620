"""The encodings in which Chinese and English are saved."""

from functools import partial
from io import BytesIO
from typing import BinaryIO

from chardet import UniversalDetector

_KNOWN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252")
# The older encodings take nearly any bytes, but a damaged Chinese file scores below this in them.
_LEAST_CONFIDENCE = 0.01
# Sites that say GB2312 or Big5 use the wider sets that browsers read them as.
_DECLARED = {"utf-8": "utf-8-sig", "gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs"}


def encoding_of(stream: BinaryIO) -> str:
    """UTF-8 where nothing fits, so that reading strictly refuses the file."""
    detector = UniversalDetector(include_encodings=_KNOWN, no_match_encoding=None, compat_names=False)
    for number, line in enumerate(iter(partial(stream.readline, 512), b"")):
        # Plain ASCII reads the same in them all, and would drown a few lines of Chinese.
        if not (number and line.isascii() and 0 not in line):
            detector.feed(line)
            if detector.done:
                break
    found = detector.close()
    return found["encoding"] if found["encoding"] and found["confidence"] >= _LEAST_CONFIDENCE else "utf-8"


def decode(body: bytes, declared: str | None = None) -> str:
    return body.decode(_DECLARED.get(declared or "") or encoding_of(BytesIO(body)), "replace")
