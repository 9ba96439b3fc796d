import json
import tempfile
from collections.abc import Iterable, Mapping
from typing import Any

from . import _native
from ._arguments import Names, Path, Settings, Table, Time, explained, names_of, path_or_empty, time_of
from ._graphs import GivenEdges, GivenNodes
from ._inputs import Inputs
from ._model import Model
from ._reports import Evaluation
from ._tables import is_list, plain
from ._watcher import Progress, Watcher


@explained
def train(
    papers: Table | None = None,
    *,
    nodes: GivenNodes | None = None,
    edges: GivenEdges | None = None,
    aliases: Table | None = None,
    start: Model | Path | None = None,
    config: Path | None = None,
    preset: str = "",
    settings: Settings | None = None,
    seed: int | None = None,
    encoder: Path | None = None,
    out: Path | None = None,
    resume: bool = False,
    force: bool = False,
    device: str = "auto",
    threads: int = 0,
    progress: Progress = True,
) -> Model:
    """Learns a vector for every node, as `carl_train` does, and returns the model.

    A table is a path, a pandas, Polars or Arrow table or stream, a list of rows or a dict of lists.

    Args:
        papers: A bibliography, as a table or a list of tables. A path may be any export that the command
            reads.
        nodes: For any other network, by type, a `Nodes`. A bare table is read by those of its columns that
            are named "id", "name", "text" and "time". A single table, with no dict around it, gets the type
            "node".
        edges: By relation, an `Edges`. A bare table has two columns that are named after the types of its
            ends, and no others but "weight" and "time". A NetworkX graph, a SciPy sparse matrix or an array
            of edges may stand for a table, and a key may be (type, relation, type), as in PyG. A single one
            of these, with no dict around it, gets the relation "link" and the type "node".
        aliases: A table that joins or parts authors, venues and papers.
        start: A model, or its folder, to go on from, as with `--from`. The tables are then the new records,
            if there are any. The new vectors stay aligned with that model's, which does not change.
        config: A YAML file of data and settings, which the other arguments override.
        preset: "default", "fast" (fewer steps), "paper", "deepwalk", "node2vec", "metapath2vec" or "line".
        settings: Config keys, such as {"model.dim": 64, "data.before": 2020}.
        seed: Decides every random draw.
        encoder: Adds a pretrained sentence encoder: a folder, or a name on the Hugging Face hub.
        out: A folder to save the model in. Training then keeps checkpoints, and saves one at Ctrl-C.
        resume: Goes on from the checkpoint beside `out`, and refuses other data or settings.
        force: Replaces a model at `out` even if its records, or what was added to it, are lost.
        device: "auto" takes a GPU if there is one. Or "cpu", or "cuda".
        threads: 0 for every core. The result does not depend on it.
        progress: False for no bar, or a function of the stage, its finished fraction and a detail.
    """
    if start is not None and not isinstance(start, Model):
        start = load(start, device=device, threads=threads)
    earlier = None if start is None else start._engine
    trained = None if earlier is None else earlier.table_settings()
    known = None if start is None else start.ids
    inputs = Inputs(papers, nodes, edges, config, settings, trained=trained, known=known)
    if aliases is not None:
        inputs.set("data.aliases", inputs.add_table(aliases, "<aliases>"))
    if seed is not None:
        inputs.set("train.seed", seed)
    hardware = _native.Hardware(device, threads)
    with Watcher(progress, inputs) as watcher:
        engine = _native.train(
            inputs,
            preset,
            path_or_empty(encoder),
            path_or_empty(out),
            bool(resume),
            bool(force),
            earlier,
            hardware,
            watcher,
        )
    return Model(engine, progress, watcher.notes)


@explained
def load(folder: Path, *, device: str = "auto", threads: int = 0, progress: Progress = True) -> Model:
    """Opens a model that `Model.save` or a command wrote. Searches use the CPU, whatever the `device`."""
    return Model(_native.load(path_or_empty(folder), _native.Hardware(device, threads)), progress)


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
        time_of("split", split), hold_out, names_of(tasks), names_of(relations), test_seed, "peers"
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
def synthetic_papers(count: int = 2000, *, seed: int = 0) -> list[dict[str, Any]]:
    """A synthetic bibliography to try things on, oldest paper first, as `carl_synth` prints it."""
    return [json.loads(line) for line in _native.synthetic_papers(count, seed)]
