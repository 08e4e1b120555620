"""Loading the detector that the operator's settings describe."""

import os
from collections.abc import Generator
from contextlib import contextmanager

from ..core.detect.detector import Detector
from .settings import Settings


def detector_of(settings: Settings) -> Detector:
    with downloading(settings):
        return Detector.load(settings.model_dir, encoder=settings.encoder, encoder_dir=settings.encoder_dir)


@contextmanager
def downloading(settings: Settings) -> Generator[None]:
    """The model hub's client takes its proxy only from the environment, which a host bot shares with us."""
    names = ["http_proxy", "https_proxy"]
    ours = dict.fromkeys(names, settings.proxy_address) if settings.proxy_address else {}
    before = {name: os.environ[name] for name in ours if name in os.environ}
    os.environ.update(ours)
    try:
        yield
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(before)
