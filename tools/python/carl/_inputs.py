"""From a call's arguments to the files and settings that the engine takes."""

import datetime
import itertools
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native
from ._errors import InputError
from ._tables import (
    Columns,
    as_csv,
    as_json_lines,
    as_lines,
    columns_of,
    find_column,
    is_frame,
    is_list,
    is_nested,
    label,
    plain,
    values_of,
)

Path: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = Any
"""A path; a table of pandas, Polars or Arrow; a list of dicts; or a dict of lists."""
Time: TypeAlias = int | str | datetime.date
Names: TypeAlias = str | Iterable[str]
Settings: TypeAlias = Mapping[str, object]
NewNodes: TypeAlias = Mapping[str, Any] | Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Nodes:
    """A table with a row for each node of one type, and the names of its columns.

    `id` is the column "id" by default. `text` is one column or several, and a cell of it may hold a list.
    """

    table: Table
    id: str | None = None
    name: str | None = None
    text: str | Sequence[str] | None = None
    time: str | None = None


@dataclass(frozen=True)
class Edges:
    """A table of the edges of one relation, which lead from nodes of `from_type` to nodes of `to_type`.

    `columns` names the two columns of ids. By default they are named after the types, or "from" and "to", or
    "source" and "target". In memory, a cell may hold a list of ids, and then gives an edge for each.
    """

    table: Table
    from_type: str | None = None
    to_type: str | None = None
    columns: Sequence[str | int] | None = None
    weight: str | None = None
    time: str | None = None


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def path_or_empty(path: Path | None) -> str:
    return "" if path is None else os.fspath(path)


def names_of(given: object) -> list[str]:
    """One name or id, or several."""
    if is_frame(given):
        raise TypeError("give one column here, and not a whole table")
    values = values_of(given) if is_list(given) else [given]
    return [str(value) for value in map(plain, values) if value is not None]


def time_of(name: str, given: object) -> float | None:
    value = plain(given)
    return None if value is None else _native.time_given(name, str(value))


def several(given: Table | Sequence[Table] | None) -> list[Table]:
    """A list is one table if it holds records, and otherwise a list of tables."""
    if given is None:
        return []
    if is_path(given) or is_frame(given) or not is_list(given):
        return [given]
    items = values_of(given)
    return [items] if items and all(isinstance(item, Mapping) for item in items) else items


def _new_node(fields: Mapping[str, Any]) -> _native.NewNode:
    known = ("type", "id", "name", "text", "time", "edges")
    if unknown := [field for field in fields if field not in known]:
        raise InputError(f"a new node has no field '{unknown[0]}'; the fields are {', '.join(known)}")
    type_, id_, name, text = ("\n".join(names_of(fields.get(field))) for field in known[:4])
    if not type_:
        raise InputError('a new node needs a "type"')
    edges = {relation: names_of(ids) for relation, ids in (fields.get("edges") or {}).items()}
    return _native.NewNode(type_, id_, name, text, time_of("time", fields.get("time")), edges)


def _column(columns: Columns, wanted: object, name: str) -> str:
    if found := find_column(columns, wanted):
        return found
    raise InputError(f"{name}: the table has no single column '{wanted}'; its columns are {list(columns)}")


def _ends(columns: Columns, types: Sequence[str], name: str) -> list[str]:
    ends: list[str | None] = []
    for wanted in ((types[0], "from", "source"), (types[1], "to", "target")):
        free = [column for column in columns if column not in ends]
        ends.append(next(filter(None, (find_column(free, each) for each in wanted)), None))
    rest = [column for column in columns if column not in ends]
    if None in ends and len(columns) != 2:
        raise InputError(f"{name}: name the two columns of ids in Edges(columns=...), among {list(columns)}")
    return [end or rest.pop(0) for end in ends]


def _exploded(columns: Columns, ends: Sequence[str]) -> tuple[Columns, list[int]]:
    """A row for each pair of ids, and the row that each came from."""
    rows: list[int] = []
    pairs: list[tuple[object, ...]] = []
    for row, cells in enumerate(zip(*(columns[end] for end in ends), strict=True)):
        lists = ((names_of(cell) or [""]) if is_list(cell) else [cell] for cell in cells)
        pairs += itertools.product(*lists)
        rows += [row] * (len(pairs) - len(rows))
    wide = {name: [values[row] for row in rows] for name, values in columns.items()}
    return wide | {end: [pair[place] for pair in pairs] for place, end in enumerate(ends)}, rows


class Inputs:
    """What one call reads. The native module takes the public attributes."""

    def __init__(
        self,
        papers: Table | None = None,
        nodes: Mapping[str, Nodes | Table] | None = None,
        edges: Mapping[str, Edges | Table] | None = None,
        config: Path | None = None,
        settings: Settings | None = None,
        new: NewNodes | None = None,
        trained: Mapping[str, list[str]] | None = None,
    ) -> None:
        """`trained` has the keys of a model's own tables, which new ones inherit."""
        self.config = path_or_empty(config)
        self.settings: list[str] = []
        self.in_memory: dict[str, bytes] = {}
        self.new = [_new_node(node) for node in ([new] if isinstance(new, Mapping) else new or [])]
        self._rows: dict[str, tuple[int, Sequence[int] | None]] = {}  # the first line, and each line's row
        self._trained = {key.lower(): value for key, value in (trained or {}).items()}
        if self.new and any(given is not None for given in (papers, nodes, edges)):
            raise InputError("give either `new` or tables, not both")
        for key, value in (settings or {}).items():
            self.set(key, value)
        tables = several(papers)
        self.papers = [self._add_papers(table, name) for table, name in _numbered(tables, "papers")]
        for section, given, add in (("nodes", nodes, self._add_nodes), ("edges", edges, self._add_edges)):
            if given is not None and not isinstance(given, Mapping):
                raise TypeError(f"`{section}` is a dict of tables by name, not a {type(given).__name__}")
            for entry, table in (given or {}).items():
                add(entry, table)

    def set(self, key: str, value: object) -> None:
        self.settings.append(
            f"{key}={json.dumps('none' if value is None else plain(value), ensure_ascii=False)}"
        )

    def add_table(self, table: Table, name: str) -> str:
        """Returns the name of the file that the engine is to read."""
        return os.fspath(table) if is_path(table) else self._hold(name, as_csv(columns_of(table, name)), 2)

    def add_tables(self, tables: Table | Sequence[Table] | None, name: str) -> list[str]:
        return [self.add_table(table, own) for table, own in _numbered(several(tables), name)]

    def add_lines(self, lines: Iterable[object], name: str) -> str:
        return self._hold(name, as_lines(lines), 1)

    def with_rows(self, message: str) -> str:
        """The message, with the place of a table's row where it had a line's number."""

        def replace(match: re.Match[str]) -> str:
            if match[1] not in self._rows:
                return match[0]
            first, rows = self._rows[match[1]]
            place = int(match[2]) - first
            return match[1] if place < 0 else f"{match[1]}, row {place if rows is None else rows[place]}"

        return re.sub(r"(<[\w .]+>):(\d+)", replace, message)

    def _hold(self, name: str, text: bytes, first_line: int, rows: Sequence[int] | None = None) -> str:
        self.in_memory[name] = text
        self._rows[name] = first_line, rows
        return name

    def _add_papers(self, table: Table, name: str) -> str:
        if isinstance(table, Mapping) and not all(map(is_list, table.values())):
            table = [table]
        if is_path(table):
            return str(os.fspath(table))
        if isinstance(table, list) and all(isinstance(record, Mapping) for record in table):
            return self._hold(name, as_json_lines(table), 1)
        columns = columns_of(table, name)
        if not is_nested(columns):
            return self._hold(name, as_csv(columns), 2)
        records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        return self._hold(name, as_json_lines(records), 1)

    def _fields(
        self, entry: str, given: Mapping[str, object], columns: Columns | None, bare: bool
    ) -> dict[str, list[str]]:
        """Each key's value: the given one, or the model's or, for a bare table, the column so named."""
        fields = {}
        for key, value in given.items():
            names = self._trained.get(f"{entry}.{key}".lower(), []) if value is None else names_of(value)
            if value is None and columns is not None and key in ("name", "text", "time", "weight"):
                if bare and not self._trained:
                    names = [key] if find_column(columns, key) else []
                elif key != "text":  # new rows can do without these
                    names = [name for name in names if find_column(columns, name)]
            if names:
                fields[key] = names
        return fields

    def _set_entry(self, entry: str, file: str, fields: Mapping[str, list[str]]) -> None:
        self.set(f"{entry}.file", file)
        for key, names in fields.items():
            self.set(f"{entry}.{key}", names if len(names) > 1 else names[0])

    def _add_nodes(self, type_: str, given: Nodes | Table) -> None:
        entry, name = f"data.nodes.{type_}", f"<{type_} nodes>"
        bare = not isinstance(given, Nodes)
        if (
            bare
            and not self._trained
            and (is_path(given) or (isinstance(given, Mapping) and "file" in given))
        ):
            raise TypeError(f"give the file of {type_} with its columns, as carl.Nodes(file, text=...)")
        nodes = Nodes(given) if bare else given
        columns = None if is_path(nodes.table) else columns_of(nodes.table, name)
        wanted = {"id": nodes.id, "name": nodes.name, "text": nodes.text, "time": nodes.time}
        fields = self._fields(entry, wanted, columns, bare)
        if columns is None:
            return self._set_entry(entry, os.fspath(nodes.table), fields)
        fields = {"id": ["id"]} | fields
        fields = {key: [_column(columns, each, name) for each in names] for key, names in fields.items()}
        used = {column: columns[column] for names in fields.values() for column in names}
        return self._set_entry(entry, self._hold(name, as_csv(used), 2), fields)

    def _add_edges(self, relation: str, given: Edges | Table) -> None:
        entry, name = f"data.edges.{relation}", f"<{relation} edges>"
        bare = not isinstance(given, Edges)
        edges = Edges(given) if bare else given
        columns = None if is_path(edges.table) else columns_of(edges.table, name)
        wanted = {"from": edges.from_type, "to": edges.to_type, "columns": edges.columns}
        fields = self._fields(entry, wanted | {"weight": edges.weight, "time": edges.time}, columns, bare)
        if columns is None:
            return self._set_entry(entry, os.fspath(edges.table), fields)

        types = [fields.pop(end, [""])[0] for end in ("from", "to")]
        if not any(types):
            types = [label(column) for column in fields.get("columns", columns)][:2]
        if len(types) < 2 or any(
            each.lower() in ("", "id", "from", "to", "source", "target") for each in types
        ):
            raise InputError(f"{name}: give the types of its ends, as carl.Edges(table, from_type, to_type)")
        fields = {key: [_column(columns, each, name) for each in names] for key, names in fields.items()}
        ends = fields["columns"] = fields.get("columns") or _ends(columns, types, name)
        used = {column: columns[column] for names in fields.values() for column in names}
        rows = None
        if is_nested({end: used[end] for end in ends}):
            used, rows = _exploded(used, ends)
        fields |= {"from": types[:1], "to": types[1:]}
        return self._set_entry(entry, self._hold(name, as_csv(used), 2, rows), fields)


def _numbered(tables: Sequence[Table], name: str) -> list[tuple[Table, str]]:
    return [
        (table, f"<{name} {place}>" if len(tables) > 1 else f"<{name}>") for place, table in enumerate(tables)
    ]
