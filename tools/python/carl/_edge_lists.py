"""A single table of edges in memory, for which the caller has named no relation."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ._arguments import names_of
from ._errors import InputError
from ._links import NODE, Ends, Graph, Links, Place, fit_names, names_directions
from ._network import Edges, Keys, by_place, found_in
from ._tables import Columns, columns_of, find_column, is_nested, plain

_PAIRS = (
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("head", "tail"),
    ("subject", "object"),
    ("u", "v"),
    ("node1", "node2"),
)


def usual_ends(columns: Iterable[str], *first: Sequence[str]) -> list[str] | None:
    """The two columns of ids, if they have a usual pair of names, or one of the pairs `first`."""
    for pair in (*first, *_PAIRS):
        found = [column for each in pair if (column := find_column(columns, each))]
        if len(set(found)) == 2:
            return found
    return None


def _relation_column(columns: Columns) -> str | None:
    found = filter(None, (find_column(columns, each) for each in ("relation", "predicate", "type")))
    return next((column for column in found if not names_directions(map(str, columns[column]))), None)


def _only_two(columns: Columns, one_type: bool, name: str) -> list[str]:
    """The ends, in a table whose names say nothing that is known."""
    if len(columns) != 2:
        raise InputError(
            f"{name}: name the two columns of ids, as carl.Edges(table, columns=[..., ...]), among "
            f"{list(columns)}"
        )
    first, second = columns
    if one_type and not first.startswith("column ") and not is_nested(columns):
        shared = (set(map(plain, columns[first])) & set(map(plain, columns[second]))) - {None}
        # A name in both columns is one node, while two types may well be numbered alike.
        if numbers := [each for each in map(str, shared) if each.isdigit()]:
            raise InputError(
                f"{name}: {min(numbers)} is in both '{first}' and '{second}', as one node or as two; "
                f'give the types, as carl.Edges(table, "node", "node") or '
                f'carl.Edges(table, "{first}", "{second}")'
            )
    return [first, second]


def read_edge_list(edges: Edges, place: Place, trained: Keys, ends_of: Mapping[str, Ends]) -> Graph:
    """`trained` has the keys of the model's relation for it, and `ends_of` the types of all its relations."""
    table = columns_of(edges.table, place.name)
    chosen = {"columns": edges.columns, "weight": edges.weight, "time": edges.time}
    keys = {key: names_of(value) for key, value in chosen.items() if value}
    keys = found_in(by_place(keys, table, place.name), table, place.name)
    for key in ("weight", "time"):
        found = (find_column(table, each) for each in (*trained.get(key, []), key))
        if chosen[key] is None and (column := next(filter(None, found), None)):
            keys[key] = [column]

    ends = place.given or place.inherited
    rest = {
        column: cells for column, cells in table.items() if not any(column in each for each in keys.values())
    }
    pair = keys.pop("columns", None) or usual_ends(rest, trained.get("columns", ()), ends or ())
    others = {column: cells for column, cells in rest.items() if column not in (pair or ())}
    relation = _relation_column(others) if pair or len(others) > 2 else None
    others.pop(relation or "", None)
    pair = pair or _only_two(others, ends is None, place.name)
    if len(pair) != 2:
        raise InputError(f"{place.name}: `columns` names the two columns of ids, not {pair}")
    keys |= {"source": pair[:1], "target": pair[1:]}
    columns = {key: table[names[0]] for key, names in keys.items()}

    graph = Graph()
    if unused := [column for column in others if column not in pair]:
        graph.notes.append(f"{place.name}: columns that are not used: {', '.join(unused)}")
    if relation is None:
        graph.links.append(Links(None, ends or (NODE, NODE), columns))
        return graph
    rows_by_value = defaultdict(list)
    for row, value in enumerate(map(plain, table[relation])):
        if value is None or value == "":
            raise InputError(f"{place.name}, row {row}: the cell of '{relation}' is empty")
        rows_by_value[str(value)].append(row)
    for value, title in fit_names(rows_by_value, "relation", place.name).items():
        rows = rows_by_value[value]
        part = {key: [cells[row] for row in rows] for key, cells in columns.items()}
        own = place.given or ends_of.get(title.lower()) or (NODE, NODE)
        graph.links.append(Links(title, own, part, rows=rows))
    return graph
