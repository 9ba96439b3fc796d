"""The verbs of carl_eval that need no open model."""

import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence

from . import _native
from ._arguments import Names, Path, Settings, Table, Time, explained, names_of, path_or_empty, time_of
from ._graphs import GivenEdges, GivenNodes
from ._inputs import Inputs
from ._reports import Evaluation
from ._tables import is_list, plain
from ._watcher import Progress, Watcher


@explained
def compare(
    papers: Table | None = None,
    *,
    nodes: GivenNodes | None = None,
    edges: GivenEdges | None = None,
    config: Path | None = None,
    settings: Settings | None = None,
    split: Time | None = None,
    hold_out: int = 0,
    methods: Names | None = None,
    vary: Mapping[str, Iterable[object]] | None = None,
    preset: str = "",
    seeds: int = 3,
    tasks: Names | None = None,
    relations: Names | None = None,
    test_seed: int = 0,
    method: str = "peers",
    out: Path | None = None,
    device: str = "auto",
    threads: int = 0,
    progress: Progress = True,
) -> Evaluation:
    """Trains several models and scores them, as `carl_eval compare` and `carl_eval sweep` do.

    The data is given as to `train`. Each model learns from what is before `split` or, with none, from all but
    `hold_out` percent of the edges. Give `methods`, such as ["fast", "deepwalk", "popularity"], or else
    values with which to `vary` the `preset`, such as {"model.dim": [32, 64]}. Each is trained with `seeds`
    seeds. `out` keeps the models and an HTML report, and what is finished there is not done again.
    """
    inputs = Inputs(papers, nodes, edges, config, settings)
    test = _native.EdgeTest(
        time_of("split", split), hold_out, names_of(tasks), names_of(relations), test_seed, method
    )
    sweeps = [
        f"{key}={','.join(map(_value_text, values if is_list(values) else [values]))}"
        for key, values in (vary or {}).items()
    ]
    hardware = _native.Hardware(device, threads)
    with tempfile.TemporaryDirectory() as scratch, Watcher(progress, inputs) as watcher:
        folder = path_or_empty(out) or scratch
        return Evaluation(
            _native.run_experiment(
                inputs, test, folder, names_of(methods), sweeps, preset, seeds, hardware, watcher
            )
        )


def _value_text(given: object) -> str:
    value = plain(given)
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value)


@explained
def write_split(
    papers: Table | None = None,
    *,
    out: Path,
    nodes: GivenNodes | None = None,
    edges: GivenEdges | None = None,
    config: Path | None = None,
    settings: Settings | None = None,
    split: Time | None = None,
    hold_out: int = 0,
    tasks: Names | None = None,
    relations: Names | None = None,
    seed: int = 0,
    threads: int = 0,
    progress: Progress = True,
) -> None:
    """Writes the training data and the test's queries for any other method, as `carl_eval split` does."""
    inputs = Inputs(papers, nodes, edges, config, settings)
    test = _native.EdgeTest(
        time_of("split", split), hold_out, names_of(tasks), names_of(relations), seed, "peers"
    )
    with Watcher(progress, inputs) as watcher:
        _native.write_split(inputs, test, path_or_empty(out), _native.Hardware("cpu", threads), watcher)


@explained
def evaluate(
    vectors: Path,
    papers: Table | None = None,
    *,
    new: Path | None = None,
    new_authors: Path | None = None,
    nodes: GivenNodes | None = None,
    edges: GivenEdges | None = None,
    config: Path | None = None,
    settings: Settings | None = None,
    split: Time | None = None,
    hold_out: int = 0,
    tasks: Names | None = None,
    relations: Names | None = None,
    seed: int = 0,
    method: str = "peers",
    device: str = "auto",
    threads: int = 0,
    progress: Progress = True,
) -> Evaluation:
    """Scores any method's folder of TYPE.npy and TYPE.ids, as `carl_eval score` does. See `Model.evaluate`.

    `new` and `new_authors` are such folders for the nodes that came after the split.
    """
    inputs = Inputs(papers, nodes, edges, config, settings)
    test = _native.EdgeTest(
        time_of("split", split), hold_out, names_of(tasks), names_of(relations), seed, method
    )
    old, texts, authors = map(path_or_empty, (vectors, new, new_authors))
    hardware = _native.Hardware(device, threads)
    with Watcher(progress, inputs) as watcher:
        return Evaluation(_native.evaluate_folders(inputs, test, old, texts, authors, hardware, watcher))


@explained
def evaluate_classes(
    vectors: Path | Sequence[Path],
    labels: Table,
    *,
    type: str = "",
    column: str = "",
    train: int = 0,
    seed: int = 0,
    threads: int = 0,
    progress: Progress = True,
) -> Evaluation:
    """Does for one or several folders of TYPE.npy and TYPE.ids what `Model.evaluate_classes` does."""
    given = [vectors] if isinstance(vectors, (str, os.PathLike)) else vectors
    folders = [path_or_empty(folder) for folder in given]
    inputs = Inputs()
    file = inputs.add_table(labels, "<labels>")
    hardware = _native.Hardware("cpu", threads)
    with Watcher(progress, inputs) as watcher:
        return Evaluation(
            _native.evaluate_labels(inputs, folders, file, type, column, train, seed, hardware, watcher)
        )
