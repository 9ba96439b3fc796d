"""Takes one call's notes, warnings and progress from the engine."""

import logging
import shutil
import sys
import time
from collections.abc import Callable
from types import TracebackType
from typing import TextIO, TypeAlias

from ._errors import InputError, warn
from ._inputs import Inputs

Progress: TypeAlias = bool | Callable[[str, float, str], object]
"""True for a bar, False for none, or a function of the stage, its fraction and a detail."""

_log = logging.getLogger("carl")


def _in_notebook() -> bool:
    return type(sys.stdout).__module__.startswith("ipykernel")


def _stream() -> TextIO | None:
    """A notebook shows standard error in a red box, which stays after the bar has gone."""
    return sys.stdout if _in_notebook() else sys.stderr


class Watcher:
    """A context, which clears the bar as it ends, and makes messages speak of a table's rows."""

    __slots__ = ("_inputs", "_progress", "_shown_at", "_width", "notes")

    def __init__(self, progress: Progress, inputs: Inputs | None = None) -> None:
        self.notes: list[str] = []
        self._progress = progress
        self._inputs = inputs
        self._width = 0  # of the bar that is showing
        self._shown_at = time.monotonic()

    def __enter__(self) -> "Watcher":
        for line in self._inputs.notes if self._inputs else ():
            self.note(line)
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._width:
            self._clear()
        if error is not None and self._inputs and isinstance(error, InputError):
            error.args = (self._inputs.with_rows(str(error)),)

    def note(self, line: str) -> None:
        self.notes.append(line)
        if _log.isEnabledFor(logging.INFO):
            self._clear()
            _log.info("%s", line)

    def warn(self, line: str) -> None:
        self._clear()
        self.notes.append(self._inputs.with_rows(line) if self._inputs else line)
        warn(self.notes[-1])

    def progress(self, stage: str, fraction: float, detail: str) -> None:
        if callable(self._progress):
            self._progress(stage, fraction, detail)
            return
        stream = _stream()
        if not self._progress or stream is None or fraction >= 1:
            self._clear()
            return
        live = stream.isatty() or _in_notebook()
        if not self._width and time.monotonic() - self._shown_at < (0.2 if live else 5):
            return
        bar = f"{stage} [{'#' * int(20 * fraction):.<20}] {fraction:4.0%} {detail}".rstrip()
        if live:
            bar = bar[: shutil.get_terminal_size((120, 1)).columns - 1]
            print(f"\r{bar:{self._width}}", end="", file=stream, flush=True)
            self._width = len(bar)
        else:
            print(bar, file=stream, flush=True)
            self._shown_at = time.monotonic()

    def _clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=_stream(), flush=True)
            self._width = 0
