"""The GRAPE peer: DeepWalk on the network that carl_bench wrote, with CARL's settings.

Each of three whole runs is a sample, and the last one's vectors go to vectors.npy; bench/peers.h gives the
output's form. Walking is timed, and loading the graph is not.
"""

import argparse
import os
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np
from ensmallen import Graph, models

RATE = 0.025


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threads", type=int, required=True)
    arguments = parser.parse_args()
    folder = arguments.folder
    os.environ["RAYON_NUM_THREADS"] = str(arguments.threads)  # read when its first thread starts
    nodes, dim, window, _ = np.load(folder / "settings.npy").ravel().tolist()
    length, walks_per_node = np.load(folder / "walks.npy").ravel().tolist()
    np.savetxt(folder / "edges.tsv", np.load(folder / "edges.npy").reshape(-1, 2), "%d", "\t")
    graph = Graph.from_csv(
        directed=False,
        edge_path=str(folder / "edges.tsv"),
        edge_list_separator="\t",
        edge_list_header=False,
        edge_list_numeric_node_ids=True,
        number_of_nodes=nodes,
        verbose=False,
    )
    graph.enable()  # its faster, larger form
    model = models.SkipGram(
        embedding_size=dim,
        window_size=window,
        number_of_negative_samples=5,
        walk_length=length,
        iterations=walks_per_node,
        epochs=1,
        learning_rate=RATE,
        verbose=False,
    )
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        centres = model.fit_transform(graph)[0]
        seconds.append(time.perf_counter() - start)
    np.save(folder / "vectors.npy", centres)
    print(version("ensmallen"), " ".join(map(str, seconds)), sep="\t")


if __name__ == "__main__":
    main()
