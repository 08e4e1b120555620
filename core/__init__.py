"""Detection, cases and storage, with no chat library in sight."""

from typing import TYPE_CHECKING, Any

from .assessment import Assessment, Cue, Level, Post, Thresholds
from .errors import NightlightError

if TYPE_CHECKING:
    from .detect.detector import Detector

__all__ = ["Assessment", "Cue", "Detector", "Level", "NightlightError", "Post", "Thresholds"]


def __getattr__(name: str) -> Any:
    # NumPy and the lexicons load only for those who detect.
    if name == "Detector":
        from .detect.detector import Detector

        return Detector
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
