"""The detector that the operator's settings name."""

from ...core.detect.detector import Detector
from ..settings import load_settings


def load_detector(rules_only: bool = False) -> Detector:
    if rules_only:
        return Detector.load_rules()
    settings = load_settings()
    return Detector.load(settings.model_dir, encoder=settings.encoder, encoder_dir=settings.encoder_dir)
