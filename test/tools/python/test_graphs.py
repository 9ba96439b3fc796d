"""Graphs, matrices, arrays and streams give the network that they hold, or an error."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.io
import scipy.sparse as sp
from support import assert_same_model, train

import carl

RING = [(0, 1), (1, 2), (2, 3), (3, 0)]
INDEX = np.array(RING).T


def edges_of(model, *more):
    return sorted(tuple(edge[key] for key in ("from", "to", *more)) for edge in model.table("edges"))


def relations_of(model):
    return sorted({edge["relation"] for edge in model.table("edges")})


def as_ids(pairs):
    return sorted((str(first), str(second), *rest) for first, second, *rest in pairs)


def with_nodes(graph, **attributes):
    for attribute, values in attributes.items():
        nx.set_node_attributes(graph, values, attribute)
    return graph


class Stream:
    """It has the interface of Arrow's streams and nothing else, and can be read once."""

    def __init__(self, table):
        self._reader = table.to_reader(2)

    def __arrow_c_stream__(self, requested_schema=None):
        return self._reader.__arrow_c_stream__(requested_schema)


class Tensor:
    """Like a tensor on a GPU, it is an array only once it has been moved."""

    def __init__(self, array):
        self._array = array

    def __array__(self, *_, **__):
        raise TypeError("not on the CPU")

    def detach(self):
        return self

    def cpu(self):
        return self._array


def ring_frame():
    return pd.DataFrame(RING, columns=["source", "target"])


def ring_file():
    ring_frame().to_csv("ring.csv", index=False)
    return "ring.csv"


def ring_parquet():
    ring_frame().to_parquet("ring.parquet")
    return pd.read_parquet("ring.parquet")


RINGS = {
    "graph": lambda: nx.DiGraph(RING),
    "matrix": lambda: sp.coo_array((np.ones(4), INDEX)),
    "edge_index": lambda: INDEX,
    "tensor": lambda: Tensor(INDEX),
    "rows": lambda: INDEX.T,
    "rows of floats": lambda: INDEX.T.astype(float),
    "strings": lambda: INDEX.astype(str),
    "PyG": lambda: {("node", "link", "node"): INDEX},
    "graph by relation": lambda: {"link": nx.DiGraph(RING)},
    "matrix by relation": lambda: {"link": sp.csr_matrix((np.ones(4), INDEX))},
    "rows by relation": lambda: {"link": INDEX.T},
    "table by types": lambda: {("node", "link", "node"): ring_frame()},
    "pairs": lambda: RING,
    "columns": lambda: {"src": INDEX[0], "dst": INDEX[1].tolist()},
    "columns in another order": lambda: ring_frame()[["target", "source"]],
    "Parquet": ring_parquet,
    "Polars": lambda: pl.from_pandas(ring_frame()),
    "stream": lambda: Stream(pa.table(ring_frame())),
    "path": ring_file,
}


@pytest.mark.parametrize("form", RINGS)
def test_every_form_gives_the_same_network(form):
    model = train(edges=RINGS[form]())
    assert list(model.ids("node")) == ["0", "1", "2", "3"]
    assert edges_of(model, "relation", "weight") == as_ids((*pair, "link", 1) for pair in RING)


@pytest.mark.parametrize("first", ["graph", "matrix", "rows", "path"])
@pytest.mark.parametrize("form", ["graph", "matrix", "edge_index", "rows", "pairs", "PyG"])
def test_any_form_extends_any_other(first, form):
    pairs = [(4, 0), (4, 2), (5, 4)]
    index = np.array(pairs).T
    new = {
        "graph": nx.DiGraph(pairs),
        "matrix": sp.coo_array((np.ones(3), index), shape=(6, 6)),
        "edge_index": index,
        "rows": index.T,
        "pairs": pairs,
        "PyG": {("node", "link", "node"): index},
    }[form]
    model = train(edges=RINGS[first]())
    assert model.infer(edges=new)["node"].ids == ["4", "5"]
    model.extend(edges=new)
    assert list(model.ids("node")) == list("012345")
    assert edges_of(model) == as_ids(RING + pairs)


@pytest.mark.parametrize("format", ["graphml", "gexf", "gml", "pajek"])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_files_through_networkx(format, kind):
    graph = kind()
    graph.add_node("alone")
    graph.add_weighted_edges_from([("a", "b", 2.0), ("b", "c", 0.5), ("a", "c", 1.0)])
    getattr(nx, f"write_{format}")(graph, "file")
    model = train(edges=getattr(nx, f"read_{format}")("file"))
    assert list(model.ids("node")) == ["alone", "a", "b", "c"]
    assert edges_of(model, "weight") == [("a", "b", 2), ("a", "c", 1), ("b", "c", 0.5)]


def test_attributes_are_used_or_named():
    graph = nx.Graph(edge_default={"weight": 4})
    graph.add_node("a", label="A", title="red fox", text="in a den", time=2001, colour="red")
    graph.add_node("b", Name="B", label="no", text=["blue", "hen"])
    graph.add_node("c", title="red hen")
    graph.add_edge("a", "b", weight="2.5", time=2005, value=3, Type="Undirected")
    graph.add_edge("a", "c", value=7)
    model = train(edges=graph)
    assert list(model.names("node")) == ["A", "B", "red hen"]
    assert model.search("den")[0]["id"] == "a"
    assert edges_of(model, "weight", "time") == [("a", "b", 2.5, 2005), ("a", "c", 4, 2001)]
    assert "<edges>: attributes of nodes that are not used: colour" in model.notes
    assert "<edges>: attributes of edges that are not used: value, Type" in model.notes
    chosen = train(edges=carl.Edges(graph, weight="value"))
    assert edges_of(chosen, "weight") == [("a", "b", 3), ("a", "c", 7)]


def test_parallel_edges_add_up_unless_their_times_differ():
    graph = nx.MultiGraph([(1, 2), (2, 1), (1, 2, {"weight": 2}), (1, 2, {"time": 2001}), (2, 3)])
    weights = [(edge["from"], edge["weight"]) for edge in train(edges=graph).table("edges")]
    assert sorted(weights) == [("1", 1), ("1", 4), ("2", 1)]


def test_nodes_may_be_tuples():
    assert next(iter(train(edges=nx.grid_2d_graph(2, 2)).ids("node"))) == "(0, 0)"


def typed_graph():
    graph = nx.Graph([("f1", "ann"), ("bo", "f1"), ("bo", "f2"), ("f1", "f2")])
    graph.add_edge("ann", "bo", relation="co-star")
    return with_nodes(graph, type={"f1": "film", "f2": "film", "ann": "Café owner", "bo": "Café owner"})


def test_types_and_relations_from_attributes():
    model = train(edges=typed_graph())
    assert model.types == ["Cafe_owner", "film"]
    assert relations_of(model) == ["Cafe_owner_link_film", "co_star", "film_link_film"]
    model.extend(edges=with_nodes(nx.Graph([("f3", "ann")]), type={"f3": "film", "ann": "Café owner"}))
    assert ("ann", "f3", "Cafe_owner_link_film") in edges_of(model, "relation")
    flat = train(edges={"near": carl.Edges(typed_graph(), "thing", "thing")})
    assert (flat.types, relations_of(flat)) == (["thing"], ["near"])


def test_a_bipartite_graph():
    graph = nx.complete_bipartite_graph(2, 3)
    assert train(edges=graph).types == ["bipartite_0", "bipartite_1"]
    model = train(edges=carl.Edges(graph, "user", "film"))
    assert (list(model.ids("user")), list(model.ids("film"))) == (["0", "1"], ["2", "3", "4"])
    assert edges_of(model) == as_ids(graph.edges)


def test_an_undirected_graph_takes_the_direction_of_the_model():
    model = train(edges={"Likes": {"user": ["u", "v"], "film": ["f", "f"]}})
    model.extend(edges=with_nodes(nx.Graph([("f", "w")]), type={"f": "film", "w": "user"}))
    assert edges_of(model, "relation") == [(user, "f", "Likes") for user in "uvw"]


def test_an_edit_finds_its_edge_and_keeps_the_nodes():
    model = train(edges=with_nodes(nx.Graph(RING), name=dict(enumerate("abcd"))))
    model.edit(edges=nx.Graph([(1, 0, {"weight": 5})]))
    model.edit(edges=sp.coo_array(([7, 7], ([2, 3], [3, 2]))))
    assert edges_of(model, "weight") == as_ids([(0, 1, 5), (0, 3, 1), (1, 2, 1), (2, 3, 7)])
    assert list(model.names("node")) == list("abcd")


def test_further_training_and_evaluation():
    graph = nx.karate_club_graph()
    model = train(edges=nx.Graph([(34, 0), (34, 1)]), start=train(edges=graph))
    assert len(model.ids("node")) == 35
    assert carl.compare(edges=graph, hold_out=20, methods="popularity", seeds=1)


@pytest.mark.parametrize("format", ["coo", "csr", "csc", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("kind", [sp.coo_array, sp.coo_matrix])
@pytest.mark.filterwarnings("ignore:only 3 of the 13 nodes")
def test_a_symmetric_matrix_with_empty_rows(format, kind):
    matrix = kind(([2, 2, 3, 3], ([11, 2, 2, 5], [2, 11, 5, 2])), shape=(13, 13))
    model = train(edges=matrix.asformat(format))
    assert list(model.ids("node")) == [str(row) for row in range(13)]
    assert edges_of(model, "weight") == as_ids([(2, 11, 2), (2, 5, 3)])


def test_matrix_market():
    scipy.io.mmwrite("file.mtx", nx.to_scipy_sparse_array(nx.cycle_graph(5)), symmetry="symmetric")
    assert edges_of(train(edges=scipy.io.mmread("file.mtx"))) == as_ids(nx.cycle_graph(5).edges)


def test_entries_are_summed_and_the_matrix_is_left_alone():
    matrix = sp.coo_array((np.array([100, 100, 3, 0], np.int8), ([0, 0, 1, 2], [1, 1, 0, 0])), shape=(3, 3))
    assert edges_of(train(edges=matrix), "weight") == as_ids([(0, 1, 200), (1, 0, 3)])
    assert matrix.nnz == 4


def test_two_types_from_a_matrix():
    model = train(edges=sp.csr_array([[1, 0, 0], [2, 3, 0]]))
    assert (len(model.ids("row")), len(model.ids("column"))) == (2, 3)
    square = train(edges=carl.Edges(sp.csr_array([[1, 2], [2, 0]]), "user", "film"))
    assert edges_of(square, "weight") == as_ids([(0, 0, 1), (0, 1, 2), (1, 0, 2)])


def test_an_edge_index_holds_positions_and_rows_hold_ids():
    index = np.array([[5, 1, 1, 3], [1, 5, 3, 1]])
    model = train(edges=index)
    assert (len(model.ids("node")), edges_of(model)) == (6, as_ids([(1, 3), (1, 5)]))
    assert list(train(edges=index.T).ids("node")) == ["5", "1", "3"]


def test_an_edge_index_dict():
    rates = np.array([[0, 0, 2], [0, 1, 1]])
    model = train(
        nodes={"film": {"text": ["red fox", "blue hen", "red hen"]}},
        edges={
            ("user", "rates", "film"): rates,
            ("film", "rev_rates", "user"): rates[::-1, ::-1],
            ("user", "to", "user"): np.array([[0, 1], [3, 2]]),
            ("film", "to", "tag"): rates,
            ("tag", "to", "film"): rates[::-1],
            ("tag", "unused", "tag"): np.empty((2, 0), int),
        },
    )
    assert relations_of(model) == ["film_to_tag", "rates", "user_to_user"]
    assert [len(model.ids(type_)) for type_ in ("user", "film", "tag")] == [4, 3, 2]
    assert ("0", "3", "user_to_user") in edges_of(model, "relation")
    assert model.search("fox")[0]["node"] == "film:0"
    model.extend(edges={("user", "to", "user"): np.array([[4], [0]])})
    assert ("4", "0", "user_to_user") in edges_of(model, "relation")


def test_a_single_table_with_relations_weights_and_more():
    table = {
        "head": list("abc"),
        "relation": ["is a", "has", "has"],
        "tail": list("bca"),
        "weight": [1, 2, 3],
    }
    model = train(nodes=pd.DataFrame({"id": list("cba")}), edges=pd.DataFrame(table).assign(note="x"))
    assert list(model.ids("node")) == list("cba")
    assert edges_of(model, "relation", "weight") == [
        ("a", "b", "is_a", 1),
        ("b", "c", "has", 2),
        ("c", "a", "has", 3),
    ]
    assert "<edges>: columns that are not used: note" in model.notes
    with pytest.raises(carl.InputError, match="dict by relation, among has, is_a"):
        model.extend(edges=[("a", "c")])
    with pytest.raises(carl.InputError, match="row 2: a weight"):
        train(edges=table | {"weight": [1, 2, -3]})


def test_a_single_file_tells_its_types():
    pd.DataFrame({"userId": [1, 2], "filmId": [2, 3], "stars": [4, 5]}).to_csv("ratings.csv", index=False)
    model = train(edges="ratings.csv")
    assert model.types == ["film", "user"]
    assert "4" in model.extend(edges=[(4, 2)]).ids("user")


def test_columns_that_may_be_two_types():
    table = pd.DataFrame({"user": [1, 2], "film": [2, 3], "weight": [4, 5]})
    with pytest.raises(carl.InputError, match="2 is in both 'user' and 'film'"):
        train(edges=table)
    assert train(edges=carl.Edges(table, "node", "node")).types == ["node"]
    assert edges_of(train(edges=carl.Edges(table, "user", "film")), "weight") == as_ids(
        [(1, 2, 4), (2, 3, 5)]
    )


@pytest.mark.parametrize(("weight", "expected"), [(None, 4), ("", 1)])
def test_a_column_called_weight_is_used_unless_refused(weight, expected):
    table = {"user": ["u", "v"], "film": ["f", "f"], "weight": [4, 4]}
    model = train(edges={"likes": carl.Edges(table, "user", "film", weight=weight)})
    assert {edge["weight"] for edge in model.table("edges")} == {expected}


def test_papers_from_a_stream_and_from_parquet(papers, folder):
    names = dict.fromkeys(name for paper in papers for name in paper)
    table = pa.Table.from_pylist([names | paper for paper in papers])
    assert_same_model(train(Stream(table)), folder)
    table.to_pandas().to_parquet("papers.parquet")
    assert_same_model(train(papers=pd.read_parquet("papers.parquet")), folder)


@pytest.mark.parametrize("column", [pd.Series, pl.Series, lambda texts: pa.chunked_array([texts])])
def test_a_column_is_no_table_though_it_is_a_stream(column, model):
    assert len(model.embed(column(["galaxy", "redshift"]))) == 2


def test_a_stream_needs_pyarrow(monkeypatch):
    stream = Stream(pa.table(ring_frame()))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match="pip install pyarrow"):
        train(edges=stream)


def test_the_package_imports_none_of_the_libraries():
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import carl, sys; print(*sys.modules)"], text=True
    )
    assert not {"networkx", "pandas", "polars", "pyarrow", "scipy", "torch"} & set(loaded.split())


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        (np.array([[0, 1], [2, 3]]), "rows or its columns"),
        (np.eye(3), "coo_array"),
        (np.array([[0.5, 1, 2], [1, 2, 0]]), "whole numbers"),
        (np.array([[-1, 1, 2], [1, 2, 0]]), "holds -1"),
        (np.array([[10**12, 1, 2], [1, 2, 0]]), "array.T"),
        ({("a", "r", "b"): INDEX.T}, "transpose"),
        (sp.csr_array([[0, -1], [1, 0]]), r"entry \[0, 1\] is -1"),
        (sp.csr_array([[0, 1j], [1, 0]]), "complex"),
        (carl.Edges(sp.eye(2, 3), "a", "a"), "square"),
        (carl.Edges(sp.eye(2, 3), "a"), "both ends"),
        (carl.Edges(INDEX, weight="w"), "no columns"),
        ({"a": sp.eye(2, 3), "b": sp.eye(3, 4)}, "give each matrix its types"),
        (nx.Graph([(1, "1")]), "same id"),
        (nx.Graph([(1, 2, {"weight": "heavy"})]), "from 1 to 2 has the weight 'heavy'"),
        (carl.Edges(nx.Graph(RING), weight="value"), "no edge has the attribute"),
        (carl.Edges(nx.Graph(RING), "user", "film"), "needs the attribute 'type'"),
        (with_nodes(nx.Graph([(1, 2)]), type={1: "a b", 2: "A-b"}), "would both be"),
        ({key: with_nodes(nx.Graph(RING), name={0: key}) for key in "ab"}, "a different name"),
        (pd.DataFrame({"a": [1], "b": [2], "c": [3]}), "name the two columns"),
        ([("a", "likes", "b")], "name the two columns"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(edges, message):
    with pytest.raises(carl.InputError, match=message):
        train(edges=edges)


def test_numbers_must_agree_with_the_ids_of_a_table_or_a_model():
    with pytest.raises(carl.InputError, match="from 0 to 3"):
        train(nodes={"id": [3, 2, 1, 0]}, edges=INDEX)
    with pytest.raises(carl.InputError, match="node '3' has no row"):
        train(nodes={"id": [0, 1, 2]}, edges=nx.Graph(RING))
    with pytest.raises(carl.InputError, match="are not 0, 1, 2"):
        train(edges=RING[::-1]).extend(edges=INDEX)
    with pytest.raises(TypeError, match="a key of `edges`"):
        train(edges=nx.Graph(RING).edges)
