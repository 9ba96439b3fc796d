"""The kinds of argument that several calls share."""

import datetime
import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ParamSpec, TypeAlias, TypeVar

from . import _native
from ._tables import is_frame, is_list, plain, values_of

Path: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = Any
"""A path; a table of pandas, Polars or Arrow; a stream; a list of dicts or of tuples; or a dict of lists."""
Time: TypeAlias = int | str | datetime.date
Names: TypeAlias = str | Iterable[str]
Settings: TypeAlias = Mapping[str, object]
NewNodes: TypeAlias = Mapping[str, Any] | Sequence[Mapping[str, Any]]

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def path_or_empty(path: Path | None) -> str:
    return "" if path is None else os.path.expanduser(path)  # noqa: PTH111 - Path would drop a "./"


def names_of(given: object) -> list[str]:
    """One name or id, or several."""
    if is_frame(given):
        raise TypeError("give one column here, and not a whole table")
    values = [plain(value) for value in (values_of(given) if is_list(given) else [given])]
    if nested := [value for value in values if isinstance(value, (list, dict))]:
        raise TypeError(f"a name or an id is a string or a number, not {nested[0]!r:.80}")
    return [str(value) for value in values if value is not None]


def time_of(name: str, given: object) -> float | None:
    value = plain(given)
    return None if value is None else _native.time_given(name, str(value))


def _fault(name: str, kind: Any, value: object) -> str | None:  # noqa: ANN401
    if isinstance(value, str) and value.encode(errors="replace").decode() != value:
        return f"{name} holds half of a surrogate pair, which is no character"
    if kind in (str, int, bool, str | None, int | None) and not isinstance(value, kind):
        return f"{name} must be {getattr(kind, '__name__', kind)}, not {type(value).__name__}"
    return f"{name} is too large" if isinstance(value, int) and abs(value) >= 2**31 else None


def explain(error: TypeError, function: Callable[..., object], arguments: Mapping[str, object]) -> None:
    """If the native module has refused an argument, raises an error that names it in the caller's terms."""
    if "incompatible function arguments" in str(error):
        for name, parameter in inspect.signature(function).parameters.items():
            if name in arguments and (fault := _fault(name, parameter.annotation, arguments[name])):
                raise TypeError(fault) from None


def explained(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @functools.wraps(function)
    def call(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **named)
        except TypeError as error:
            explain(
                error,
                function,
                dict(zip(inspect.signature(function).parameters, arguments, strict=False)) | named,
            )
            raise

    return call
