"""Sparse matrices and arrays of edges. SciPy's and PyTorch's are known by their attributes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._links import NODE, Graph, Links, Place
from ._tables import is_frame

Array = NDArray[Any]

# An edge_index that implies more nodes than both of these allow surely holds ids, and not positions.
_PLAUSIBLE_NODES = 10_000_000
_PLAUSIBLE_NODES_PER_EDGE = 100
_ROUNDING = 1e-6  # by which the two halves of a computed symmetric matrix may differ


def is_sparse(value: object) -> bool:
    return hasattr(type(value), "tocoo")


def is_array(value: object) -> bool:
    return hasattr(type(value), "__array__") and not is_frame(value)


def _is_symmetric(sources: Array, targets: Array, weights: Array | None) -> bool:
    forward, backward = np.lexsort((targets, sources)), np.lexsort((sources, targets))
    return (
        np.array_equal(sources[forward], targets[backward])
        and np.array_equal(targets[forward], sources[backward])
        and (weights is None or np.allclose(weights[forward], weights[backward], rtol=_ROUNDING, atol=0))
    )


def _add_links(
    graph: Graph, place: Place, ends: tuple[str, str], pairs: Array, weights: Array | None
) -> None:
    """`pairs` is 2 x E. The engine walks an edge both ways, so a symmetric source gives half of its own."""
    if ends[0] == ends[1] and pairs.size and _is_symmetric(pairs[0], pairs[1], weights):
        upper = pairs[0] <= pairs[1]
        pairs, weights = pairs[:, upper], None if weights is None else weights[upper]
        graph.notes.append(f"{place.name}: every edge is given in both directions, and counts once")
    columns = {"source": pairs[0].tolist(), "target": pairs[1].tolist()}
    if weights is not None and (weights != 1).any():
        columns["weight"] = weights.tolist()
    graph.links.append(Links(place.relation, ends, columns))


def read_sparse(matrix: Any, place: Place) -> Graph:  # noqa: ANN401
    if len(matrix.shape) != 2:
        raise InputError(
            f"{place.name}: a matrix needs two dimensions, and this has the shape {matrix.shape}"
        )
    if matrix.dtype.kind == "c":
        raise InputError(f"{place.name}: a weight cannot be complex; give abs(matrix)")
    height, width = matrix.shape
    ends = place.given or place.inherited or ((NODE, NODE) if height == width else ("row", "column"))
    if ends[0] == ends[1] and height != width:
        raise InputError(
            f"{place.name}: a matrix within the type {ends[0]} is square, not {height} x {width}"
        )

    entries = matrix.tocoo().astype(bool if matrix.dtype == bool else float).tocsr(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    entries = entries.tocoo()
    weights = entries.data.astype(float)
    if (bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))).size:
        raise InputError(
            f"{place.name}: the entry [{entries.row[bad[0]]}, {entries.col[bad[0]]}] is {weights[bad[0]]:g}, "
            "which is no weight; give abs(matrix), or matrix > 0 for the positive entries with no weights"
        )
    graph = Graph(counts={ends[0]: height, ends[1]: width}, exact=True)
    _add_links(graph, place, ends, np.stack([entries.row, entries.col]), weights)
    return graph


def _as_numpy(given: Any, name: str) -> Array:  # noqa: ANN401
    if "sparse" in str(getattr(given, "layout", "")):
        raise TypeError(f"{name}: give a sparse tensor's indices, or a sparse matrix of SciPy")
    array = np.asarray(given.detach().cpu() if hasattr(given, "detach") else given)
    if array.ndim != 2 or 2 not in array.shape:
        raise InputError(
            f"{name}: an array of edges is 2 x E or E x 2, and this has the shape {array.shape}; give an "
            "adjacency matrix as scipy.sparse.coo_array(matrix), and edges with weights as a table with the "
            "columns source, target and weight"
        )
    whole = array.dtype.kind == "f" and ((np.abs(array) < 2**53) & (array == np.floor(array))).all()
    if not whole and array.dtype.kind not in "iuUSOT":
        raise InputError(
            f"{name}: an array of edges holds whole numbers or strings; give an adjacency matrix as "
            "scipy.sparse.coo_array(matrix)"
        )
    return array.astype(np.int64) if whole else array


def read_array(given: object, place: Place, is_index: bool) -> Graph:
    """A 2 x E array of numbers holds positions, and any other holds ids. `is_index` settles the shape."""
    array = _as_numpy(given, place.name)
    if is_index and len(array) != 2:
        raise InputError(f"{place.name}: an edge_index is 2 x E, not {len(array)} x 2; give its transpose")
    if not is_index and array.shape == (2, 2):
        raise InputError(
            f"{place.name}: the edges of a 2 x 2 array may be its rows or its columns; give a list of pairs, "
            'or an edge_index as {("node", "link", "node"): array}'
        )
    ends = place.given or place.inherited or (NODE, NODE)
    if len(array) != 2 or array.dtype.kind not in "iu":
        sources, targets = (array if len(array) == 2 else array.T).tolist()
        return Graph([Links(place.relation, ends, {"source": sources, "target": targets})])

    graph = Graph()
    if array.size:
        lowest, highest = int(array.min()), int(array.max())
        if lowest < 0 or highest > max(_PLAUSIBLE_NODES, _PLAUSIBLE_NODES_PER_EDGE * array.shape[1]):
            raise InputError(
                f"{place.name}: an edge_index numbers the nodes from 0, but this holds "
                f"{lowest if lowest < 0 else highest}; if its numbers are ids, give edges=array.T"
            )
        for type_, positions in zip(ends, array, strict=True):
            graph.counts[type_] = max(graph.counts.get(type_, 0), int(positions.max()) + 1)
    _add_links(graph, place, ends, array, None)
    return graph
