"""Tables of nodes and edges, as entries of the config's data.nodes and data.edges."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ._arguments import Table, is_path, names_of
from ._errors import InputError, warn
from ._tables import Columns, columns_of, find_column, is_nested

Keys = dict[str, list[str]]

USED_UNASKED = ("weight", "time")


@dataclass(frozen=True)
class Nodes:
    """A table with a row for each node of one type, and the names of its columns.

    `id` and `time` are the columns so called by default, and no other column is used unless it is named here.
    `text` is one column or several, and a cell of it may hold a list.
    """

    table: Table
    id: str | None = None
    name: str | None = None
    text: str | Sequence[str] | None = None
    time: str | None = None


@dataclass(frozen=True)
class Edges:
    """A table of the edges of one relation, which lead from nodes of `from_type` to nodes of `to_type`.

    `columns` gives the two columns of ids, by their names or by their places from 1. By default they are
    named after the types, or "from" and "to", or "source" and "target". In memory, a cell may hold a list of
    ids, and then gives an edge for each. `weight` and `time` are the columns so called by default.

    `table` may also be a graph, a sparse matrix or an array, whose types this then names. For a graph,
    `weight` and `time` name attributes of its edges.
    """

    table: Table
    from_type: str | None = None
    to_type: str | None = None
    columns: Sequence[str | int] | None = None
    weight: str | int | None = None
    time: str | int | None = None


class Entry(NamedTuple):
    """`columns` has those that the keys name, or is None for a file. `rows` gives each line's own row."""

    file: Table
    keys: Keys
    columns: Columns | None = None
    rows: list[int] | None = None


def _keys(
    given: Mapping[str, object], trained: Keys | None, columns: Columns | None, bare: bool, name: str
) -> Keys:
    """Each key's value: the given one, or the model's, or the column so named.

    Only a bare table's name and text are taken unasked.
    """
    keys = {}
    named = [each for value in given.values() for each in names_of(value)]
    for key, value in given.items():
        names = (trained or {}).get(key, []) if value is None else names_of(value)
        if value is None and columns is not None and key in ("name", "text", "time", "weight"):
            if trained is not None:  # new rows can do without all but their text
                names = names or ([key] if key in USED_UNASKED and not find_column(named, key) else [])
                names = [
                    each for each in names if key == "text" or each.isdigit() or find_column(columns, each)
                ]
            elif find_column(columns, key) and (bare or key in USED_UNASKED):
                names = [] if find_column(named, key) else [key]
            elif find_column(columns, key) and key == "text":
                warn(f'{name}: the column "{key}" is not used; give {key}="{key}", or {key}="" to say so')
        if any(names):
            keys[key] = names
    return keys


def _declined(given: Nodes | Edges) -> Keys:
    """Tells the engine of the columns that it would use unasked, and that an empty name declines."""
    return {key: ["none"] for key in USED_UNASKED if getattr(given, key, None) == ""}


def found_in(keys: Keys, columns: Columns, name: str) -> Keys:
    """The keys, with the columns spelt as the table has them."""

    def find(wanted: str) -> str:
        if found := find_column(columns, wanted):
            return found
        raise InputError(
            f"{name}: the table has no single column '{wanted}'; its columns are {list(columns)}"
        )

    return {key: [find(each) for each in names] for key, names in keys.items()}


def _used(keys: Keys, columns: Columns) -> Columns:
    return {column: columns[column] for names in keys.values() for column in names}


def node_entry(given: Nodes | Table, trained: Keys | None, name: str) -> Entry:
    """`trained` has the keys with which a model read this type, and is None in training."""
    bare = not isinstance(given, Nodes)
    if bare and trained is None and (is_path(given) or (isinstance(given, Mapping) and "file" in given)):
        raise TypeError(f"{name}: give a file with its columns, as carl.Nodes(file, text=...)")
    nodes = Nodes(given) if bare else given
    columns = None if is_path(nodes.table) else columns_of(nodes.table, name)
    wanted = {"id": nodes.id, "name": nodes.name, "text": nodes.text, "time": nodes.time}
    keys = _keys(wanted, trained, columns, bare, name)
    if columns is None:
        return Entry(nodes.table, keys | _declined(nodes))
    keys = found_in({"id": ["id"]} | keys, columns, name)
    return Entry(None, keys | _declined(nodes), _used(keys, columns))


def by_place(keys: Keys, columns: Columns, name: str) -> Keys:
    """A number is a column's place, as in a file, unless it can only be one of pandas' labels from 0."""
    numbers = [each for names in keys.values() for each in names if each.isdigit()]
    if not numbers or not all(1 <= int(number) <= len(columns) for number in numbers):
        return keys
    places = {number: list(columns)[int(number) - 1] for number in numbers}
    labelled = {number: find_column(columns, number) for number in numbers}
    if all(labelled.values()) and labelled != places:
        raise InputError(f"{name}: {', '.join(numbers)} may be labels or places; give the columns names")
    return {key: [places.get(each, each) for each in names] for key, names in keys.items()}


def _types_named_by(keys: Keys, columns: Columns) -> list[str]:
    """The two columns of ids, if they can be the names of types."""
    others = [*keys.get("weight", []), *keys.get("time", [])]
    ends = keys.get("columns") or [column for column in columns if column not in others]
    unfit = any(
        each.lower() in ("id", "index", "from", "to", "source", "target") or " " in each for each in ends
    )
    return ["", ""] if unfit or len(ends) != 2 else ends


def _ends(columns: Columns, types: Sequence[str], name: str) -> list[str]:
    ends: list[str | None] = []
    for wanted in ((types[0], "from", "source"), (types[1], "to", "target")):
        free = [column for column in columns if column not in ends]
        ends.append(next(filter(None, (find_column(free, each) for each in wanted)), None))
    rest = [column for column in columns if column not in ends]
    if None in ends and len(columns) != 2:
        raise InputError(f"{name}: name the two columns of ids in Edges(columns=...), among {list(columns)}")
    return [end or rest.pop(0) for end in ends]


def _exploded(columns: Columns, ends: Sequence[str], name: str) -> tuple[Columns, list[int]]:
    """A row for each pair of ids, and the row that each came from."""
    rows: list[int] = []
    pairs: list[tuple[str, ...]] = []
    for row, cells in enumerate(zip(*(columns[end] for end in ends), strict=True)):
        try:
            pairs += itertools.product(*(names_of(cell) or [""] for cell in cells))
        except TypeError as error:
            raise InputError(f"{name}, row {row}: {error}") from None
        rows += [row] * (len(pairs) - len(rows))
    wide = {column: [values[row] for row in rows] for column, values in columns.items()}
    return wide | {end: [pair[place] for pair in pairs] for place, end in enumerate(ends)}, rows


def edge_entry(given: Edges | Table, trained: Keys | None, name: str) -> Entry:
    """`trained` is as for `node_entry`."""
    bare = not isinstance(given, Edges)
    edges = Edges(given) if bare else given
    columns = None if is_path(edges.table) else columns_of(edges.table, name)
    wanted = {"from": edges.from_type, "to": edges.to_type, "columns": edges.columns}
    keys = _keys(wanted | {"weight": edges.weight, "time": edges.time}, trained, columns, bare, name)
    if columns is None:
        return Entry(edges.table, keys | _declined(edges))

    types = [keys.pop(end, [""])[0] for end in ("from", "to")]
    keys = found_in(by_place(keys, columns, name), columns, name)
    if not any(types):
        types = _types_named_by(keys, columns)
    if not all(types):
        raise InputError(
            f"{name}: give the types of its ends, as carl.Edges(table, from_type, to_type); its columns are "
            f"{list(columns)}"
        )
    ends = keys["columns"] = keys.get("columns") or _ends(columns, types, name)
    used, rows = _used(keys, columns), None
    if is_nested({end: used[end] for end in ends}):
        used, rows = _exploded(used, ends, name)
    return Entry(None, keys | _declined(edges) | {"from": types[:1], "to": types[1:]}, used, rows)
