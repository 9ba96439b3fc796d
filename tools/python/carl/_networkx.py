"""Graphs of NetworkX, which are known by their attributes."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ._arguments import names_of
from ._errors import InputError
from ._links import NODE, Graph, Links, Place, fit_names, names_directions
from ._network import Edges
from ._tables import find_column, plain

_NAMES = ("name", "label", "title")
_TEXTS = ("title", "text", "abstract", "description")


def is_networkx(value: object) -> bool:
    return all(hasattr(type(value), name) for name in ("is_multigraph", "nodes", "edges"))


class _Attributes:
    """Those of all nodes or of all edges, as columns. It remembers which ones were taken."""

    def __init__(self, rows: list[Mapping[Any, Any]], defaults: Mapping[Any, Any] | None) -> None:
        self._rows = rows
        self._defaults = defaults or {}  # GraphML's and GEXF's, which NetworkX reads but does not apply
        keys = dict.fromkeys(itertools.chain(self._defaults, itertools.chain.from_iterable(rows)))
        self._keys = {str(key): key for key in keys}
        self.unused = list(self._keys)

    def peek(self, wanted: str) -> list[Any] | None:
        """A value or None for each row, or None if there is no such attribute."""
        if (found := find_column(self._keys, wanted)) is None:
            return None
        key = self._keys[found]
        default = self._defaults.get(key)
        values = (plain(row.get(key, default)) for row in self._rows)
        return [None if value == "" else value for value in values]

    def take(self, wanted: str) -> list[Any] | None:
        found = find_column(self._keys, wanted)
        self.unused = [name for name in self.unused if name != found]
        return self.peek(wanted)

    def take_chosen(self, key: str, chosen: str | int | None, name: str) -> list[Any] | None:
        """The attribute that `Edges` names for the key, or else the one that is so called."""
        values = None if chosen == "" else self.take(key if chosen is None else str(chosen))
        if values is None and chosen and self._rows:
            raise InputError(f"{name}: no edge has the attribute '{chosen}'; they have {list(self._keys)}")
        return values


def _ids_of(nodes: Iterable[object], name: str) -> list[str]:
    nodes_by_id: dict[str, object] = {}
    for node in nodes:
        id_ = str(node if isinstance(node, (tuple, frozenset)) else plain(node)).strip()
        if id_ in nodes_by_id:
            raise InputError(
                f"{name}: the nodes {nodes_by_id[id_]!r} and {node!r} would have the same id; part or join "
                "them with networkx.relabel_nodes"
            )
        nodes_by_id[id_] = node
    return list(nodes_by_id)


def _named(values: list[Any], attribute: str, name: str) -> list[str | None]:
    texts = [
        None if value is None else str(int(value) if isinstance(value, bool) else value) for value in values
    ]
    names = fit_names((text for text in texts if text is not None), attribute, name)
    return [None if text is None else names[text] for text in texts]


def _types_of(ids: list[str], attributes: _Attributes, place: Place) -> list[str]:
    if place.given and place.given[0] == place.given[1]:
        return [place.given[0]] * len(ids)
    if place.given and (sides := attributes.take("bipartite")):
        if not all(side in (0, 1) for side in sides):
            raise InputError(f"{place.name}: the attribute 'bipartite' must be 0 or 1 for every node")
        return [place.given[side] for side in sides]

    types: list[str | None] = [None] * len(ids)
    for attribute in ("type", "bipartite"):
        if values := attributes.take(attribute):
            types = _named(values, attribute, place.name)
            break
    ends = place.given or place.inherited or (NODE, NODE)
    if ends[0] != ends[1] and None in types:
        raise InputError(
            f"{place.name}: the node '{ids[types.index(None)]}' needs the attribute 'type', to say whether "
            f"it is of the type {ends[0]} or {ends[1]}"
        )
    if place.given and (others := set(types) - set(ends)):
        raise InputError(f"{place.name}: the graph has the type {others.pop()}, besides {' and '.join(ends)}")
    return [type_ or ends[0] for type_ in types]


def _records_of(count: int, attributes: _Attributes) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = [{} for _ in range(count)]
    for attribute in (*_NAMES, "time"):
        for record, value in zip(records, attributes.take(attribute) or (), strict=False):
            if value is not None:
                record.setdefault("time" if attribute == "time" else "name", value)
    for attribute in _TEXTS:
        for record, value in zip(records, attributes.take(attribute) or (), strict=False):
            if value is not None:
                text = "\n".join(names_of(value))
                record["text"] = f"{record['text']}\n{text}" if "text" in record else text
    return records


def _weight_of(value: Any, source: object, target: object, name: str) -> float:  # noqa: ANN401
    try:
        weight = 1.0 if value is None else float(value)
    except (TypeError, ValueError):
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise InputError(
            f"{name}: the edge from {source!r} to {target!r} has the weight {value!r}, which is no number "
            'from 0 up; to use no weights, give carl.Edges(graph, weight="")'
        )
    return weight


def _relations_of(attributes: _Attributes, place: Place) -> list[str | None] | None:
    for attribute in () if place.relation else ("relation", "type"):
        values = attributes.peek(attribute)
        if values and not names_directions(map(str, values)):
            attributes.take(attribute)
            return _named(values, "relation", place.name)
    return None


def _links_of(
    edges: Edges, nodes: Mapping[object, tuple[str, str]], place: Place
) -> tuple[list[Links], list[str]]:
    """The edges, by relation and types, and their unused attributes. `nodes` has each node's type and id."""
    network = edges.table
    directed = network.is_directed()
    rows = [*iter(network.edges(data=True))]  # the view's length would cost a pass of its own
    attributes = _Attributes([row[2] for row in rows], network.graph.get("edge_default"))
    nothing = itertools.repeat(None)
    weights = attributes.take_chosen("weight", edges.weight, place.name) or nothing
    times = attributes.take_chosen("time", edges.time, place.name) or nothing
    relations = _relations_of(attributes, place) or itertools.repeat(place.relation)

    # An undirected edge gets the same direction in every graph, so that an update finds it again. Ids that
    # are numbers sort as such, as in the upper half of a matrix.
    last = place.given[1] if place.given else None
    ranked = {node: (type_ == last, type_, len(id_), id_) for node, (type_, id_) in nodes.items()}
    groups: dict[tuple[str | None, str, str], dict[tuple[str, str, object], float]] = defaultdict(dict)
    for (source, target, _), weight, time, relation in zip(rows, weights, times, relations, strict=False):
        first, second = ranked[source], ranked[target]
        if not directed and second < first:
            first, second = second, first
        group = groups[relation, first[1], second[1]]
        edge = first[3], second[3], None if time is None else str(time)
        group[edge] = group.get(edge, 0) + _weight_of(weight, source, target, place.name)  # parallel edges

    links = []
    for (relation, from_type, to_type), group in groups.items():
        columns: dict[str, list[Any]] = {"source": [edge[0] for edge in group]}
        columns["target"] = [edge[1] for edge in group]
        if set(group.values()) != {1}:
            columns["weight"] = list(group.values())
        if any(edge[2] is not None for edge in group):
            columns["time"] = [edge[2] for edge in group]
        links.append(Links(relation, (from_type, to_type), columns, directed))
    return links, attributes.unused


def read_networkx(edges: Edges, place: Place) -> Graph:
    network = edges.table
    ids = _ids_of(network.nodes, place.name)
    attributes = _Attributes(list(network.nodes.values()), network.graph.get("node_default"))
    types = _types_of(ids, attributes, place)
    graph = Graph()
    for type_, id_, record in zip(types, ids, _records_of(len(ids), attributes), strict=True):
        graph.nodes.setdefault(type_, {})[id_] = record
    nodes = dict(zip(network.nodes, zip(types, ids, strict=True), strict=True))
    graph.links, unused = _links_of(edges, nodes, place)
    for owner, names in (("nodes", attributes.unused), ("edges", unused)):
        if names:
            graph.notes.append(f"{place.name}: attributes of {owner} that are not used: {', '.join(names)}")
    return graph
