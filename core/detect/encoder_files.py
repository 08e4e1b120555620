"""Gets a sentence encoder onto the disk, once."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

from platformdirs import user_cache_path

from ..errors import ModelError
from .adapter import Adapter
from .encoder_sources import FILES, VOCABULARY, WEIGHTS, Source


def prepared(source: Source, adapter: Adapter | None, folder: Path | None) -> Path:
    """The folder of the converted encoder, made first if need be."""
    target = encoder_folder(folder) / (f"{source.label}-{adapter.digest[:8]}" if adapter else source.label)
    if not target.is_dir():
        try:
            _prepare(source, adapter, target)
        except OSError as error:
            raise ModelError(
                f"the encoder cannot be stored in {target.parent} ({error.strerror}); "
                "set NIGHTLIGHT_ENCODER_DIR to a writable folder"
            ) from error
    return target


def encoder_folder(given: Path | None = None) -> Path:
    return Path(
        given or os.environ.get("NIGHTLIGHT_ENCODER_DIR") or user_cache_path("nightlight")
    ).expanduser()


def published(source: Source, folder: Path) -> Path:
    """Where the publisher's files are: in the folder if they were put there, else in the hub's cache."""
    files = folder / source.name if (folder / source.name).exists() else _download(source)
    if not all((files / name).exists() for name in FILES) or not _is_pinned(source, files):
        raise ModelError(
            f"{files} does not hold the encoder whole; put there {', '.join(FILES)} "
            f"from {source.repository} at {source.revision[:8]}, or delete that folder"
        )
    return files


def _prepare(source: Source, adapter: Adapter | None, target: Path) -> None:
    from filelock import FileLock

    from .conversion import convert

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if target.is_dir():
            return
        files = published(source, target.parent)
        # The folder gets its name last, so a kill leaves nothing that looks finished.
        staging = Path(f"{target}.partial")
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        convert(files, staging, source.layers, adapter)
        shutil.copyfile(files / VOCABULARY, staging / VOCABULARY)
        staging.rename(target)


def _is_pinned(source: Source, files: Path) -> bool:
    with (files / WEIGHTS).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == source.weights_sha256


def _download(source: Source) -> Path:
    import huggingface_hub as hub
    from tqdm import tqdm

    repository, revision = source.repository, source.revision
    cached = [hub.try_to_load_from_cache(repository, name, revision=revision) for name in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        # One short try first: the download itself retries a dead network for minutes.
        hub.get_hf_file_metadata(hub.hf_hub_url(repository, FILES[0], revision=revision), timeout=5)
        print(
            f"Downloading the sentence encoder {source.name} ({source.megabytes} MB, once). "
            "NIGHTLIGHT_ENCODER=off skips it.",
            file=sys.stderr,
        )
        paths = [hub.hf_hub_download(repository, name, revision=revision, tqdm_class=tqdm) for name in FILES]
    except Exception as error:  # The hub client lets through errors of several HTTP libraries.
        raise ModelError(
            f"the encoder could not be downloaded ({type(error).__name__}); check the network and the disk, "
            f"set HF_ENDPOINT to a mirror, or put {', '.join(FILES)} from {repository} in a folder "
            f"{source.name} under NIGHTLIGHT_ENCODER_DIR"
        ) from error
    return Path(paths[0]).parent
