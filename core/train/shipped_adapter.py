"""Adapts both encoders: `make adapter CORPORA=folder`. The model must then be fitted again."""

import sys
from itertools import compress
from pathlib import Path

from ..assessment import Level
from ..detect.adapter import Adapter
from ..detect.encoder_files import encoder_folder, published
from ..detect.encoder_sources import ENGLISH
from ..detect.model import ADAPTER, SHIPPED
from ..detect.passages import LANGUAGES, MESSAGE_SIZE, size
from ..errors import NightlightError
from ..text import normalise
from .adaptation import adapt
from .prototypes import find_prototypes
from .selection import select_passages, tunes
from .shipped import ordinary_chat, shipped_examples

_SEED = 0


def main(corpora: Path) -> None:
    files = published(ENGLISH, encoder_folder())
    examples = shipped_examples(corpora)
    selection = select_passages(examples, ordinary_chat(corpora), _SEED)
    texts = [passage.text for passage in compress(selection.passages, selection.tuning)]
    calm = (one.post.text for one in examples if one.level == Level.NONE and tunes(one, one.post.text))
    harmless = sorted({normalise(text) for text in calm if size(text) <= MESSAGE_SIZE}.difference(texts))
    targets, written = selection.targets[selection.tuning], selection.written[selection.tuning]
    changes = adapt(files, texts, targets, written, harmless, _SEED)
    chinese = [passage.text for passage in selection.passages if LANGUAGES[passage.language] == "zh"]
    adapter = Adapter.of(changes, find_prototypes(chinese, _SEED))
    (SHIPPED / ADAPTER).write_bytes(adapter.packed)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except NightlightError as error:
        sys.exit(f"make adapter: {error}")
