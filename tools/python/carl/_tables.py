"""Tables in memory, as the rows of plain values that the engine's readers take."""

import datetime
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ._errors import InputError

Columns = dict[str, list[Any]]
Frame = tuple[list[str], Iterator[object]]
"""The names of its columns and its rows or, with no columns, a dict for each paper. It can be read once."""


def _is_entry(item: object) -> bool:
    """Arrow gives a map, such as OpenAlex's from words to their places, as a list of these."""
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str) and is_list(item[1])


def plain(value: object) -> object:
    """The value in JSON's terms, with None for every way of saying that there is none."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**63 else str(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return None if math.isnan(value) else str(value)
        # A gap turns a column of whole numbers into floats.
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    if isinstance(value, Mapping):
        return {str(key): item for key, given in value.items() if (item := plain(given)) is not None}
    if isinstance(value, list) and value and all(map(_is_entry, value)):
        return plain(dict(value))
    if isinstance(value, (list, tuple, np.ndarray)):
        return [plain(item) for item in value]
    if isinstance(value, (set, frozenset)):
        return sorted(map(plain, value), key=str)
    if isinstance(value, np.generic):
        return plain((value.astype("datetime64[us]") if isinstance(value, np.datetime64) else value).item())
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return str(value)


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


def is_frame(value: object) -> bool:
    """Whether it is a table of pandas, Polars or Arrow, none of which this package imports, or a stream."""
    kind = type(value)
    if hasattr(kind, "columns") or hasattr(kind, "read_all"):
        return True
    # The three libraries' single columns are streams too.
    return hasattr(kind, "__arrow_c_stream__") and not (hasattr(kind, "dtype") or hasattr(kind, "chunks"))


def values_of(column: Any) -> list[Any]:  # noqa: ANN401
    """A list, an array, or a column of any of the three libraries."""
    return list(column.to_pylist() if hasattr(column, "to_pylist") else column)


def _read_stream(stream: object) -> object:
    """Any object with Arrow's C stream interface, as a table of pyarrow."""
    try:
        import pyarrow
    except ImportError as error:
        raise ImportError(
            f"reading this {type(stream).__name__}, an Arrow stream, needs pyarrow: pip install pyarrow"
        ) from error
    return pyarrow.table(stream)


def _named_columns(table: Any, header: Sequence[str]) -> Iterable[tuple[object, Any]]:  # noqa: ANN401
    kind = type(table)
    if hasattr(kind, "read_all"):  # Arrow's stream
        return _named_columns(table.read_all(), header)
    if hasattr(kind, "collect") and hasattr(kind, "lazy"):  # Polars' lazy frame
        return _named_columns(table.collect(), header)
    if hasattr(kind, "column_names"):
        return zip(table.column_names, table.columns, strict=True)
    if hasattr(kind, "get_columns"):
        return ((column.name, column.to_list()) for column in table.get_columns())
    if hasattr(kind, "reset_index") and hasattr(kind, "columns"):
        levels = [name for name in table.index.names if name is not None and name not in table.columns]
        return list((table.reset_index(levels) if levels else table).items())
    if hasattr(kind, "__arrow_c_stream__") and is_frame(table):
        return _named_columns(_read_stream(table), header)
    if hasattr(kind, "collect"):
        return _named_columns(table.collect(), header)
    if isinstance(table, Mapping) and all(map(is_list, table.values())):
        return table.items()
    if is_list(table) and not hasattr(table, "read"):
        rows = list(table)
        if all(isinstance(row, Mapping) for row in rows):
            names = dict.fromkeys(name for row in rows for name in row)
            return ((name, [row.get(name) for row in rows]) for name in names)
        if all(isinstance(row, tuple) and len(row) == len(rows[0]) for row in rows):
            labels = itertools.chain(getattr(rows[0], "_fields", header), itertools.count(len(header)))
            return zip(labels, zip(*rows, strict=True), strict=False)
    raise TypeError(
        f"a table is a path, a data frame, a list of rows or a dict of lists, not this {kind.__name__}"
    )


def label(column: object) -> str:
    """A column's name. The engine would take a number for the column's place."""
    return f"column {column}" if str(column).isdigit() or column == "" else str(column)


def columns_of(table: object, name: str, header: Sequence[str] = ()) -> Columns:
    columns: Columns = {}
    for column, values in _named_columns(table, header):
        if label(column) in columns:
            raise InputError(f"{name}: two columns are named '{column}'")
        columns[label(column)] = values_of(values)
    if len({len(values) for values in columns.values()}) > 1:
        raise InputError(f"{name}: the columns differ in length")
    if not columns:
        raise InputError(f"{name}: the table is empty")
    return columns


def find_column(columns: Iterable[str], wanted: object) -> str | None:
    """As in a file's header, letter case, spaces and punctuation do not matter."""

    def loose(name: str) -> str:
        return re.sub(r"[\W_]", "", name.casefold())

    alike = [name for name in columns if loose(name) == loose(label(wanted)) or name == wanted]
    return label(wanted) if label(wanted) in alike else alike[0] if len(alike) == 1 else None


def is_nested(columns: Columns) -> bool:
    kinds = {kind for values in columns.values() for kind in set(map(type, values))}
    return any(issubclass(kind, Iterable) and not issubclass(kind, (str, bytes)) for kind in kinds)


class _Struct(dict[str, Any]):
    """One that `records_of` has made, and so may change."""


def _path_of(column: str) -> list[str]:
    """The keys that pandas.json_normalize has joined with dots."""
    if index := re.fullmatch(r"(.*?inverted_?index)\.(.*)", column, re.IGNORECASE | re.DOTALL):
        return [*index[1].split("."), index[2]]  # the word may hold dots of its own
    # OpenAlex's own CSV has such names for its authors, and the engine knows them as they are.
    return [column] if " " in column or column.startswith("authorships.") else column.split(".")


def records_of(columns: Columns) -> Iterator[dict[str, Any]]:
    """A dict for each row, in which flattened structs are whole again."""
    paths = [_path_of(column) for column in columns]
    for row in zip(*columns.values(), strict=True):
        record: dict[str, Any] = {}
        for (*parents, key), value in zip(paths, row, strict=True):
            if parents and plain(value) is None:
                continue
            place = record
            for parent in parents:
                if not isinstance(place.get(parent), _Struct):
                    place[parent] = _Struct(place[parent] if isinstance(place.get(parent), Mapping) else {})
                place = place[parent]
            place.setdefault(key, value)
        yield record


def rows_of(columns: Columns) -> Frame:
    return list(columns), zip(*(map(plain, values) for values in columns.values()), strict=True)


def papers_of(records: Iterable[Mapping[Any, object]]) -> Frame:
    return [], ({str(key): plain(value) for key, value in record.items()} for record in records)


def as_lines(names: Iterable[object]) -> bytes:
    """A list that people type, such as a committee, in which a line may hold an address too."""
    lines = ("" if (value := plain(name)) is None else " ".join(str(value).splitlines()) for name in names)
    return "".join(line + "\n" for line in lines).encode(errors="surrogatepass")  # the engine names a bad row
