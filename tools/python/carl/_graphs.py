"""From whatever `nodes` and `edges` hold to a table for each type and for each relation.

Each graph, matrix or array is read as a `Graph`. The relations of all of them are then named together, and
their nodes are gathered by type.
"""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from ._arguments import Table, is_path
from ._edge_lists import read_edge_list, usual_ends
from ._errors import InputError
from ._links import LINK, NODE, Ends, Graph, Links, Place, fit_names
from ._matrices import is_array, is_sparse, read_array, read_sparse
from ._network import Edges, Keys, Nodes
from ._networkx import is_networkx, read_networkx
from ._tables import columns_of, find_column, is_list, plain

GivenNodes: TypeAlias = Mapping[str, Nodes | Table] | Nodes | Table
"""A table of nodes, or a dict of them by type."""
GivenEdges: TypeAlias = Mapping[str | tuple[str, str, str], Edges | Table] | Edges | Table
"""A table, graph, sparse matrix or array, or a dict of them by relation or by (type, relation, type)."""
KnownIds: TypeAlias = Callable[[str], Iterable[str]]
"""The ids that a model has for a type."""


def _by_title(trained: Keys | None, section: str) -> dict[str, Keys]:
    """A model's keys for each of its types or relations, whose name is in lower case."""
    tables: dict[str, Keys] = {}
    for key, value in (trained or {}).items():
        _, its_section, title, last = key.split(".")
        if its_section == section:
            tables.setdefault(title.lower(), {})[last] = value
    return tables


def _is_column(value: object) -> bool:
    """Whether it is a list or an array of plain cells, rather than a table."""
    if isinstance(value, (list, tuple, range)):
        return not any(isinstance(cell, (tuple, Mapping)) for cell in value[:1])
    return is_list(value) and len(getattr(value, "shape", ())) == 1


def _lower(ends: Ends) -> Ends:
    return ends[0].lower(), ends[1].lower()


def _mirrors(links: Links, other: Links) -> bool:
    """Whether `links` only repeats `other` backwards, as PyG's ToUndirected and its data sets do."""
    twin = links.relation is not None and links.relation == other.relation and links.ends > other.ends
    if links.ends != other.ends[::-1] or not (twin or links.relation == f"rev_{other.relation}"):
        return False
    ours, theirs = links.columns, other.columns
    if len(ours) > 2 or len(theirs) > 2:  # weights or times
        return False
    if ours["source"] == theirs["target"] and ours["target"] == theirs["source"]:
        return True
    backward = zip(theirs["target"], theirs["source"], strict=True)
    return set(zip(ours["source"], ours["target"], strict=True)) == set(backward)


def _reversed(links: Links) -> Links:
    swapped = {"source": links.columns["target"], "target": links.columns["source"]}
    return links._replace(ends=(links.ends[1], links.ends[0]), columns=links.columns | swapped)


class Network:
    """`nodes` and `edges` are tables by name. `rows` has the caller's rows, for a table that was split.

    `trained` has the keys of a model's own tables. `known` is given if these are new records for that model.
    """

    def __init__(
        self, nodes: GivenNodes, edges: GivenEdges, trained: Keys | None, known: KnownIds | None
    ) -> None:
        self._known = known
        self._trained = _by_title(trained, "edges")
        self._ends = {title: (keys["from"][0], keys["to"][0]) for title, keys in self._trained.items()}
        self._types = {type_.lower() for ends in self._ends.values() for type_ in ends}
        self._types |= set(_by_title(trained, "nodes"))
        self.nodes = self._by_type(nodes)
        self.edges: dict[str, Edges | Table] = {}
        self.rows: dict[str, list[int]] = {}
        self.notes: list[str] = []

        graphs = [graph for key, source in self._sources(edges) if (graph := self._read(key, source))]
        self.notes += [note for graph in graphs for note in graph.notes]
        self._add_relations([links for graph in graphs for links in graph.links if links.columns["source"]])
        for type_ in dict.fromkeys(type_ for graph in graphs for type_ in (*graph.counts, *graph.nodes)):
            self._add_type(type_, _count_of(type_, graphs), _records_of(type_, graphs))

    def _by_type(self, nodes: GivenNodes) -> dict[str, Nodes | Table]:
        if nodes is None:
            return {}
        if isinstance(nodes, Mapping) and not _is_column(nodes.get("id")):
            return dict(nodes)
        if len(self._types) > 1:
            raise InputError(f"give `nodes` as a dict by type, among {', '.join(sorted(self._types))}")
        return {next(iter(self._types), NODE): nodes}

    @staticmethod
    def _sources(edges: GivenEdges) -> Iterable[tuple[Any, Any]]:
        """Each source with its key, which is None for a single one."""
        if edges is None:
            return []
        if not isinstance(edges, Mapping) or is_sparse(edges):  # SciPy's DOK format is a dict
            return [(None, edges)]
        if usual_ends([str(key) for key, value in edges.items() if _is_column(value)]):
            return [(None, edges)]
        for key in edges:
            is_triple = (
                isinstance(key, tuple) and len(key) == 3 and all(isinstance(part, str) for part in key)
            )
            if not (is_triple or isinstance(key, str)):
                raise TypeError(f"a key of `edges` is a relation, or (type, relation, type), not {key!r}")
        return edges.items()

    def _usual_relation(self) -> str:
        """The relation that a single source belongs to, if its own content names none."""
        return next(iter(self._trained)) if len(self._trained) == 1 else LINK

    def _place_of(self, key: str | tuple[str, str, str] | None, edges: Edges) -> Place:
        relation = key[1] if isinstance(key, tuple) else key
        name = f"<{relation} edges>" if relation else "<edges>"
        given = (edges.from_type, edges.to_type) if edges.from_type and edges.to_type else None
        if given is None and (edges.from_type or edges.to_type):
            raise InputError(f"{name}: give the types of both ends, as carl.Edges(table, from_type, to_type)")
        if isinstance(key, tuple):
            if given not in (None, (key[0], key[2])):
                raise InputError(f"{name}: the key {key} and carl.Edges give different types")
            relation = fit_names([key[1]], "relation", name)[key[1]]
            types = fit_names([key[0], key[2]], "type", name)
            given = types[key[0]], types[key[2]]
        return Place(name, relation, given, self._ends.get((relation or self._usual_relation()).lower()))

    def _read(self, key: str | tuple[str, str, str] | None, source: Edges | Table) -> Graph | None:
        """Gives None for a table that needs no more than a name, and adds that to `edges` itself."""
        edges = source if isinstance(source, Edges) else Edges(source)
        table = edges.table
        if hasattr(type(table), "edge_attrs"):
            raise TypeError("give the edge_index of PyG's Data, or the edge_index_dict of its HeteroData")
        is_graph = is_networkx(table) or is_sparse(table) or is_array(table)
        if isinstance(key, str) and not is_graph:
            self._add_edges(key, source)
            return None

        place = self._place_of(key, edges)
        if is_path(table) and key is None and not place.given and not self._ends:
            self._add_edges(LINK, edges)  # the file tells its own types, as with --edges
            return None
        if not is_graph and (key is not None or is_path(table)):
            ends = place.given or place.inherited or (NODE, NODE)
            title = self._title_of(place.relation, ends, shared=False)
            self._add_edges(title, dataclasses.replace(edges, from_type=ends[0], to_type=ends[1]))
            return None
        if not is_graph:
            return read_edge_list(edges, place, self._trained.get(self._usual_relation(), {}), self._ends)
        if edges.columns or (not is_networkx(table) and (edges.weight or edges.time)):
            raise InputError(
                f"{place.name}: this {type(table).__name__} has no columns to name in carl.Edges"
            )
        if is_networkx(table):
            return read_networkx(edges, place)
        if is_sparse(table):
            return read_sparse(table != 0 if edges.weight == "" else table, place)
        return read_array(table, place, is_index=isinstance(key, tuple))

    def _add_edges(self, title: str, edges: Edges | Table) -> None:
        if title.lower() in (other.lower() for other in self.edges):
            raise InputError(f"two parts of `edges` give the relation {title}; give them different names")
        self.edges[title] = edges

    def _title_of(self, relation: str | None, ends: Ends, shared: bool) -> str:
        """A relation joins two types. So a name that is `shared` by several pairs gets its types added."""
        short = relation or LINK
        long = f"{ends[0]}_{short}_{ends[1]}"
        fitting = [title for title, its in self._ends.items() if _lower(its) == _lower(ends)]
        for title in (long, short):
            if title.lower() in fitting:
                return title
        if relation is None and len(fitting) == 1:
            return fitting[0]
        if relation is None and self._ends:
            raise InputError(
                f"<edges>: no single relation of the model leads from {ends[0]} to {ends[1]}; give `edges` "
                f"as a dict by relation, among {', '.join(self._ends)}"
            )
        return long if shared else short

    def _add_relations(self, found: list[Links]) -> None:
        kept = []
        for links in found:
            if not self._is_trained(links) and any(_mirrors(links, other) for other in found):
                self.notes.append(
                    f"<edges>: {links.relation or LINK}, from {links.ends[0]} to {links.ends[1]}, is left "
                    "out, as it repeats other edges backwards"
                )
            else:
                kept.append(self._as_trained(links))
        uses = Counter(links.relation or LINK for links in kept)
        for links in kept:
            title = self._title_of(links.relation, links.ends, uses[links.relation or LINK] > 1)
            weight, time = (key if key in links.columns else "" for key in ("weight", "time"))
            self._add_edges(title, Edges(links.columns, *links.ends, ["source", "target"], weight, time))
            if links.rows is not None:
                self.rows[title] = links.rows

    def _is_trained(self, links: Links) -> bool:
        titles = (f"{links.relation}", f"{links.ends[0]}_{links.relation}_{links.ends[1]}")
        return any(_lower(self._ends.get(title.lower(), ("", ""))) == _lower(links.ends) for title in titles)

    def _as_trained(self, links: Links) -> Links:
        """Undirected edges between two types take the direction that the model has."""
        named = self._ends.get((links.relation or "").lower())
        known = [_lower(ends) for ends in ([named] if named else self._ends.values())]
        ends = _lower(links.ends)
        return _reversed(links) if not links.directed and ends not in known and ends[::-1] in known else links

    def _add_type(self, type_: str, count: int, records: dict[str, dict[str, Any]]) -> None:
        """Gives a type its table: the nodes numbered below `count`, and then the other `records`."""
        old = [] if self._known is None else list(self._known(type_))
        if any(id_ != str(row) for row, id_ in enumerate(old[:count])):
            raise InputError(
                f"<edges>: a matrix or an edge_index numbers the nodes, but the model's ids of the type "
                f"{type_} are not 0, 1, 2 and so on; give the edges as a table of ids"
            )
        if own := next((title for title in self.nodes if title.lower() == type_.lower()), None):
            self.nodes[own] = self._checked(self.nodes[own], f"<{own} nodes>", count, records)
            return

        numbered: dict[str, dict[str, Any]] = {str(number): {} for number in range(count)}
        records = numbered | records
        for id_ in old:  # a bare id only mentions an old node, whose own row it must not replace
            if records.get(id_) == {}:
                del records[id_]
        if records:
            used = [key for key in ("name", "text", "time") if any(key in each for each in records.values())]
            table = {"id": list(records)} | {
                key: [each.get(key) for each in records.values()] for key in used
            }
            name, text, time = (key if key in used else "" for key in ("name", "text", "time"))
            self.nodes[type_] = Nodes(table, "id", name, text, time)

    def _checked(
        self, given: Nodes | Table, name: str, count: int, records: Mapping[str, object]
    ) -> Nodes | Table:
        """The caller's table for a type that a graph has too. It must agree on who the nodes are."""
        if any(records.values()):
            self.notes.append(f"{name}: this table is used in place of the attributes of the graph's nodes")
        nodes = given if isinstance(given, Nodes) else Nodes(given)
        if is_path(nodes.table) or self._known is not None:
            return given
        table = columns_of(nodes.table, name)
        if count and nodes.id is None and not find_column(table, "id"):
            table["id"] = list(range(len(next(iter(table.values())))))
        if column := find_column(table, nodes.id or "id"):
            ids = [str(plain(id_)).strip() for id_ in table[column]]
            if ids[:count] != list(map(str, range(count))):
                raise InputError(
                    f"{name}: the edges number these nodes from 0 to {count - 1}, so the table needs a row "
                    "for each, in that order, and either those numbers as its ids or no column of ids"
                )
            if missing := records.keys() - ids:
                raise InputError(f"{name}: the graph's node '{min(missing)}' has no row")
        return dataclasses.replace(given, table=table) if isinstance(given, Nodes) else table


def _count_of(type_: str, graphs: list[Graph]) -> int:
    """How many numbered nodes the type has."""
    count = max(graph.counts.get(type_, 0) for graph in graphs)
    for graph in graphs:
        if graph.exact and graph.counts.get(type_, count) != count:
            raise InputError(
                f"<edges>: a matrix has {graph.counts[type_]} nodes of the type {type_}, and other edges "
                f"have {count}; give each matrix its types, as carl.Edges(matrix, from_type, to_type), or "
                "resize it"
            )
    return count


def _records_of(type_: str, graphs: list[Graph]) -> dict[str, dict[str, Any]]:
    """The type's nodes in all the graphs."""
    records: dict[str, dict[str, Any]] = {}
    for graph in graphs:
        for id_, record in graph.nodes.get(type_, {}).items():
            merged = records.setdefault(id_, record)
            for key, value in record.items():
                if merged.setdefault(key, value) != value:
                    raise InputError(f"<edges>: two graphs give the {type_} '{id_}' a different {key}")
    return records
