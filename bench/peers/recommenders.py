"""Peers that recommend: each goes from a file of edges to the best items for every user.

usage: recommenders.py GF-CF|ALS|gensim|pycleora KNOWN.tsv K OUT.npy [GRAPH.tsv]

KNOWN has a user's and an item's number on each line. The peers learn from those pairs, and never recommend
one. OUT gets a row of K items for each user. Where the users are the items too, as authors are for each
other, gensim and pycleora learn from the edges of GRAPH, whose first nodes are those users.
"""

import os
import sys
import tempfile
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

Table = NDArray[np.float32]
Scores = Callable[[slice], Table]  # a row for each of some users
THREADS = len(os.sched_getaffinity(0))
DIMENSIONS = 128


def read_pairs(path: str) -> sparse.csr_array:
    first, second = np.loadtxt(path, dtype=np.int32, ndmin=2).T
    matrix = sparse.csr_array((np.ones(len(first), np.float32), (first, second)))
    matrix.data[:] = 1
    return matrix


def gf_cf(known: sparse.csr_array) -> Scores:
    """Shen et al. 2021, with the rank and the weight that they give for Gowalla."""
    from sklearn.utils.extmath import randomized_svd

    item_roots = np.sqrt(np.maximum(known.sum(axis=0), 1))
    user_roots = np.sqrt(np.maximum(known.sum(axis=1), 1))
    normalised = sparse.csr_array(known / user_roots[:, None] / item_roots, dtype=np.float32)
    transposed = normalised.T.tocsr()
    axes = randomized_svd(normalised, 256, n_oversamples=32, n_iter=7, random_state=0)[2]
    user_factors = 0.3 * (known @ (axes / item_roots).T)
    item_factors = axes * item_roots

    def scores_by_a_dense_product(users: slice) -> Table:
        linear = transposed @ (known[users] @ transposed).toarray().T
        return np.asarray(user_factors[users] @ item_factors + linear.T)

    def scores_by_sparse_products(users: slice) -> Table:
        return np.asarray(user_factors[users] @ item_factors + known[users] @ transposed @ normalised)

    return quicker(scores_by_a_dense_product, scores_by_sparse_products)


def quicker(*ways: Scores) -> Scores:
    return min(ways, key=lambda way: timeit.timeit(lambda: way(slice(0, 64)), number=1))


def als(known: sparse.csr_array) -> Scores:
    from implicit.als import AlternatingLeastSquares

    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(DIMENSIONS, 30, alpha=10, iterations=10, random_state=0)
        model.fit(sparse.csr_matrix(known), show_progress=False)
    return lambda users: model.user_factors[users] @ model.item_factors.T


def deepwalk(graph: sparse.csr_array) -> Table:
    """Ten walks of 30 nodes from each node, and gensim's skip-gram from a file, which is its quickest way."""
    from gensim.models import Word2Vec

    random = np.random.default_rng(0)
    degrees = np.diff(graph.indptr)
    steps = [random.permutation(np.repeat(np.flatnonzero(degrees), 10))]
    while len(steps) < 30:
        steps.append(graph.indices[graph.indptr[steps[-1]] + random.integers(degrees[steps[-1]])])
    with tempfile.NamedTemporaryFile() as walks:
        np.savetxt(walks.name, np.column_stack(steps), fmt="%d")
        model = Word2Vec(
            corpus_file=walks.name, vector_size=DIMENSIONS, sg=1, min_count=1, epochs=1, workers=THREADS
        )
    vectors = np.zeros((graph.shape[0], DIMENSIONS), np.float32)
    vectors[np.array(model.wv.index_to_key, int)] = model.wv.vectors
    return vectors


def cleora(graph: sparse.csr_array) -> Table:
    """With its own defaults, but for the number of dimensions."""
    import pycleora

    edges = (f"{first} {second}" for first, second in zip(*sparse.triu(graph).nonzero(), strict=True))
    matrix = pycleora.SparseMatrix.from_iterator(edges, "complex::reflexive::node")
    vectors = np.zeros((graph.shape[0], DIMENSIONS), np.float32)
    vectors[np.array(matrix.entity_ids, int)] = pycleora.embed(matrix, DIMENSIONS)
    return vectors


def by_cosine(
    embed: Callable[[sparse.csr_array], Table], known: sparse.csr_array, graph_path: str | None
) -> Scores:
    users, items = known.shape
    if graph_path is None:
        graph, first_item = sparse.block_array([[None, known], [known.T, None]], format="csr"), users
    else:
        edges, first_item = read_pairs(graph_path), 0
        edges.resize((max(edges.shape),) * 2)
        graph = sparse.csr_array(edges + edges.T)
    vectors = embed(graph)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return lambda some: vectors[:users][some] @ vectors[first_item : first_item + items].T


def best_items(scores: Scores, known: sparse.csr_array, count: int) -> NDArray[np.intp]:
    """Each core takes batches of its own, as SciPy's sparse products and NumPy's selection use only one."""
    batch = 256

    def of_batch(first: int) -> NDArray[np.intp]:
        users = slice(first, min(first + batch, known.shape[0]))
        values = scores(users)
        values[known[users].nonzero()] = -np.inf
        best = np.argpartition(values, -count)[:, -count:]
        return np.take_along_axis(best, np.argsort(-np.take_along_axis(values, best, 1)), 1)

    with threadpool_limits(1, "blas"), ThreadPoolExecutor(THREADS) as pool:
        return np.vstack(list(pool.map(of_batch, range(0, known.shape[0], batch))))


def main(method: str, known_path: str, count: str, out: str, graph_path: str | None = None) -> None:
    known = read_pairs(known_path)
    if method in ("gensim", "pycleora"):
        scores = by_cosine(deepwalk if method == "gensim" else cleora, known, graph_path)
    else:
        scores = {"GF-CF": gf_cf, "ALS": als}[method](known)
    np.save(out, best_items(scores, known, int(count)))


if __name__ == "__main__":
    if len(sys.argv) not in (5, 6):
        sys.exit(__doc__)
    main(*sys.argv[1:])
