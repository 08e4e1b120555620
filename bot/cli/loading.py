"""The detector that the operator's settings name."""

from ...core.detect.detector import Detector
from ..detection import detector_of
from ..settings import load_settings


def load_detector(rules_only: bool = False) -> Detector:
    return Detector.load_rules() if rules_only else detector_of(load_settings())
