"""The one form to which every graph, matrix and array is brought."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ._errors import InputError
from ._tables import Columns

NODE = "node"
LINK = "link"

Ends = tuple[str, str]
"""The types at the two ends of a relation."""


class Place(NamedTuple):
    """What is known of a source from outside it. `name` is for messages.

    `relation` and `given` are the caller's words, and `inherited` has the types of a model's relation.
    """

    name: str
    relation: str | None
    given: Ends | None
    inherited: Ends | None


class Links(NamedTuple):
    """Edges between two types, in the columns "source" and "target", and perhaps "weight" and "time".

    `relation` is None if nothing names it. `rows` has each edge's row in the caller's table, if there is one.
    """

    relation: str | None
    ends: Ends
    columns: Columns
    directed: bool = True
    rows: list[int] | None = None


@dataclass
class Graph:
    """What one source holds.

    `nodes` has, by type and id, any of "name", "text" and "time". The types in `counts` have instead the
    nodes 0, 1, 2 and so on. A matrix knows how many there are, so its counts are `exact`.
    """

    links: list[Links] = field(default_factory=list)
    nodes: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    exact: bool = False
    notes: list[str] = field(default_factory=list)


def fit_names(values: Iterable[str], attribute: str, name: str) -> dict[str, str]:
    """For each value, a name that a type or a relation may have: "co-author" becomes "co_author"."""
    values_by_name: dict[str, str] = {}
    names = {}
    for value in dict.fromkeys(values):
        letters = "".join(c for c in unicodedata.normalize("NFKD", value) if not unicodedata.combining(c))
        fit = re.sub(r"[^A-Za-z0-9_]+", "_", letters)
        names[value] = fit if fit[:1].isalpha() else f"{attribute}_{fit}"
        other = values_by_name.setdefault(names[value].lower(), value)
        if other != value:
            raise InputError(
                f"{name}: '{other}' and '{value}' would both be the {attribute} {names[value]}; give them "
                "one spelling, or names that differ in their ASCII letters or digits"
            )
    return names


def names_directions(values: Iterable[object]) -> bool:
    """Gephi's "Type" of an edge says whether it has a direction, and is no relation."""
    return all(str(value).lower() in ("directed", "undirected", "mutual", "none") for value in set(values))
