import sys
import warnings
from collections.abc import Sequence
from types import FrameType
from typing import Any


class InputError(ValueError):
    """A fault in the data, the settings or the query. The message says where, and what to change."""


class UnknownNode(InputError):
    """A name that fits no node, or several. `candidates` has a row for each node that may have been meant."""

    def __init__(self, message: str, candidates: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.candidates = list(candidates)


class CarlWarning(UserWarning):
    """Something that was skipped, or that may not be what you meant."""


def warn(message: str) -> None:
    """Gives a warning at the line of the first caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, CarlWarning, stacklevel=level)
