"""From a call's arguments to the files and settings that the engine takes."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _native
from ._arguments import NewNodes, Path, Settings, Table, is_path, names_of, path_or_empty, time_of
from ._errors import InputError
from ._graphs import GivenEdges, GivenNodes, KnownIds, Network
from ._network import Keys, edge_entry, node_entry
from ._tables import (
    Frame,
    as_lines,
    columns_of,
    is_frame,
    is_list,
    is_nested,
    papers_of,
    plain,
    records_of,
    rows_of,
    values_of,
)


def _several(given: Table | Sequence[Table] | None, name: str) -> list[tuple[Table, str]]:
    """Each table and its name in messages. A list is one table if it holds rows."""
    tables = [] if given is None else [given]
    if hasattr(given, "dtype") and not is_frame(given):
        labels = getattr(given, "index", [None])
        if not all(isinstance(label, str) for label in labels):
            raise TypeError(f"{name} must be a table, and not one column of it")
        tables = [dict(zip(labels, values_of(given), strict=True))]  # a row of pandas
    elif is_list(given) and not (is_frame(given) or is_path(given) or hasattr(given, "read")):
        items = values_of(given)
        tables = [items] if items and all(isinstance(item, (Mapping, tuple)) for item in items) else items
    return [
        (table, f"<{name} {place}>" if len(tables) > 1 else f"<{name}>") for place, table in enumerate(tables)
    ]


def _new_node(fields: Mapping[str, Any]) -> _native.NewNode:
    known = ("type", "id", "name", "text", "time", "edges")
    if not isinstance(fields, Mapping):
        raise TypeError("`new` is a dict or a list of them; give a table as `papers`, `nodes` or `edges`")
    if unknown := [field for field in fields if field not in known]:
        raise InputError(f"a new node has no field '{unknown[0]}'; the fields are {', '.join(known)}")
    type_, id_, name, text = ("\n".join(names_of(fields.get(field))) for field in known[:4])
    edges = fields.get("edges") or {}
    if not type_ or not isinstance(edges, Mapping):
        raise InputError('a new node needs a "type", and its "edges" are a dict of ids by relation')
    ends = {relation: names_of(ids) for relation, ids in edges.items()}
    return _native.NewNode(type_, id_, name, text, time_of("time", fields.get("time")), ends)


class Inputs:
    """What one call reads. The native module takes the public attributes."""

    def __init__(
        self,
        papers: Table | None = None,
        nodes: GivenNodes | None = None,
        edges: GivenEdges | None = None,
        config: Path | None = None,
        settings: Settings | None = None,
        new: NewNodes | None = None,
        trained: Keys | None = None,
        known: KnownIds | None = None,
    ) -> None:
        """`trained` has the keys of a model's own tables, which new ones inherit, and `known` its ids."""
        self.config = path_or_empty(config)
        self.settings: list[str] = []
        self.in_memory: dict[str, bytes] = {}
        self.frames: dict[str, Frame] = {}
        self._rows: dict[str, tuple[int, Sequence[int] | None]] = {}  # the first line, and each line's row
        self.new = [] if new is None else list(map(_new_node, [new] if isinstance(new, Mapping) else new))
        if self.new and any(given is not None for given in (papers, nodes, edges)):
            raise InputError("give either `new` or tables, not both")
        for key, value in (settings or {}).items():
            self.set(key, value)
        self.papers = [self._add_papers(table, name) for table, name in _several(papers, "papers")]
        network = Network(nodes, edges, trained, known)
        self.notes = network.notes
        self._add_section("nodes", network.nodes, trained, {})
        self._add_section("edges", network.edges, trained, network.rows)

    def set(self, key: str, value: object) -> None:
        text = json.dumps("none" if value is None else plain(value), ensure_ascii=False)
        self.settings.append(f"{key}={text}")

    def add_table(self, table: Table, name: str, header: Sequence[str] = ()) -> str:
        """Returns the name of the file that the engine is to read. `header` is for a list of tuples."""
        if is_path(table):
            return path_or_empty(table)
        return self._hold(name, rows_of(columns_of(table, name, header)), 2)

    def add_tables(
        self, tables: Table | Sequence[Table] | None, name: str, header: Sequence[str]
    ) -> list[str]:
        return [self.add_table(table, own, header) for table, own in _several(tables, name)]

    def add_people(self, given: Table | Iterable[str], name: str) -> str:
        """A table, or one column of names, which has no header."""
        if is_frame(given) or isinstance(given, Mapping):
            columns = columns_of(given, name)
            given = next(iter(columns.values())) if len(columns) == 1 else columns
        if not is_list(given):
            return self.add_table(given, name)
        items = values_of(given)
        if any(isinstance(item, (Mapping, tuple)) for item in items):
            return self.add_table(items, name)
        return self._hold(name, as_lines(items), 1)

    def with_rows(self, message: str) -> str:
        """The message, with the place of a table's row where it had a line's number."""

        def replace(match: re.Match[str]) -> str:
            if match[1] not in self._rows:
                return match[0]
            first, rows = self._rows[match[1]]
            place = int(match[2]) - first
            return match[1] if place < 0 else f"{match[1]}, row {place if rows is None else rows[place]}"

        return re.sub(r"(<[\w .]+>):(\d+)", replace, message)

    def _hold(
        self, name: str, held: bytes | Frame, first_line: int, rows: Sequence[int] | None = None
    ) -> str:
        if isinstance(held, bytes):
            self.in_memory[name] = held
        else:
            self.frames[name] = held
        self._rows[name] = first_line, rows
        return name

    def _add_papers(self, table: Table, name: str) -> str:
        if isinstance(table, Mapping) and not all(map(is_list, table.values())):
            table = [table]
        if is_path(table):
            return path_or_empty(table)
        if isinstance(table, list) and all(isinstance(record, Mapping) for record in table):
            return self._hold(name, papers_of(table), 1)
        columns = columns_of(table, name)
        if is_nested(columns):
            return self._hold(name, papers_of(records_of(columns)), 1)
        return self._hold(name, rows_of(columns), 2)

    def _add_section(
        self,
        section: str,
        tables: Mapping[str, Table],
        trained: Keys | None,
        own_rows: Mapping[str, list[int]],
    ) -> None:
        """`own_rows` has the caller's rows, for the tables that are parts of a larger one."""
        for title, table in tables.items():
            prefix, name = f"data.{section}.{title}.", f"<{title} {section}>"
            inherited = {
                key[len(prefix) :]: value
                for key, value in (trained or {}).items()
                if key.lower().startswith(prefix.lower())
            }
            read = node_entry if section == "nodes" else edge_entry
            file, keys, columns, rows = read(table, inherited or None, name)
            if title in own_rows:
                rows = own_rows[title] if rows is None else [own_rows[title][row] for row in rows]
            file = path_or_empty(file) if columns is None else self._hold(name, rows_of(columns), 2, rows)
            self.set(prefix + "file", file)
            for key, names in keys.items():
                self.set(prefix + key, names if len(names) > 1 else names[0])
