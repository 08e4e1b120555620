"""Every error that Nightlight raises on purpose. A message names the cause and the fix, never a member."""


class NightlightError(Exception):
    """The root of the tree."""


class InputError(NightlightError, ValueError):
    """A text, file, address or argument that cannot be used."""


class LimitError(InputError):
    """Input past a stated limit."""


class ConfigError(NightlightError):
    """A setting, token, key or folder that the operator must fix."""


class ModelError(NightlightError):
    """A model or encoder that is missing, damaged or cannot be trained."""


class StorageError(NightlightError):
    """The database failed. Nothing was stored, so the work can be tried again."""


class PlatformError(NightlightError):
    """A chat platform failed in a way that may pass, so the call can be tried again."""


class RateLimitedError(PlatformError):
    """The platform asks for a pause."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"the platform asks for a pause of {seconds:g} s")
        self.seconds = seconds


class UnreachableError(PlatformError):
    """The platform refuses for good: blocked, never started, deleted, or no permission."""
