"""Gets the sentence encoder onto the disk, once."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

from platformdirs import user_cache_path

from ..errors import ModelError

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
WEIGHTS_SHA256 = "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
LAYERS = 12
NAME = f"minilm-{REVISION[:8]}-{LAYERS}-layers-int8"


def prepared(folder: Path | None) -> Path:
    """The converted encoder's folder, made first if need be."""
    folder = Path(folder or os.environ.get("NIGHTLIGHT_ENCODER_DIR") or user_cache_path("nightlight"))
    target = folder.expanduser() / NAME
    if not target.is_dir():
        try:
            _prepare(target)
        except OSError as error:
            raise ModelError(
                f"the encoder cannot be stored in {target.parent} ({error.strerror}); "
                "set NIGHTLIGHT_ENCODER_DIR to a writable folder"
            ) from error
    return target


def _prepare(target: Path) -> None:
    from filelock import FileLock

    from .conversion import SOURCE_FILES, WEIGHTS, convert

    folder = target.parent
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f"{NAME}.lock"):
        if target.is_dir():
            return
        source = folder if (folder / WEIGHTS).exists() else _download(SOURCE_FILES)
        if not all((source / name).exists() for name in SOURCE_FILES) or not _is_pinned(source / WEIGHTS):
            raise ModelError(
                f"{source} does not hold the encoder whole; put there {', '.join(SOURCE_FILES)} "
                f"from {REPOSITORY} at {REVISION[:8]}, or delete {WEIGHTS}"
            )
        # The folder gets its name last, so a kill leaves nothing that looks finished.
        staging = folder / f"{NAME}.partial"
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        convert(source, staging, LAYERS)
        staging.rename(target)


def _is_pinned(weights: Path) -> bool:
    with weights.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == WEIGHTS_SHA256


def _download(names: tuple[str, ...]) -> Path:
    import huggingface_hub as hub
    from tqdm import tqdm

    cached = [hub.try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in names]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        # One short try first: the download itself retries a dead network for minutes.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, names[0], revision=REVISION), timeout=5)
        print(
            "Downloading the sentence encoder (480 MB, once). NIGHTLIGHT_ENCODER=off skips it.",
            file=sys.stderr,
        )
        paths = [hub.hf_hub_download(REPOSITORY, name, revision=REVISION, tqdm_class=tqdm) for name in names]
    except Exception as error:  # The hub client lets through errors of several HTTP libraries.
        raise ModelError(
            f"the encoder could not be downloaded ({type(error).__name__}); check the network and the disk, "
            f"set HF_ENDPOINT to a mirror, or put {', '.join(names)} from {REPOSITORY} in a folder "
            "named by NIGHTLIGHT_ENCODER_DIR"
        ) from error
    return Path(paths[0]).parent
