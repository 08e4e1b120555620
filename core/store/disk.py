"""Writing a file that must survive a power cut: a key or a backup."""

import os
import tempfile
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def new_file(path: Path) -> Generator[Path]:
    """Yields a draft, for its owner only, that gets the name once it is whole. Nothing is overwritten."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".nightlight-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        yield draft
        _flush(draft, os.O_RDWR)
        try:
            os.link(draft, path)
        except OSError:
            if path.exists():
                raise
            # Memory sticks and network shares have no hard links.
            draft.rename(path)
    with suppress(OSError):  # Windows cannot open a folder.
        _flush(path.parent, os.O_RDONLY)


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
