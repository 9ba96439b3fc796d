import json
from typing import Any

from . import _native
from ._arguments import Path, Settings, Table, explained, path_or_empty
from ._graphs import GivenEdges, GivenNodes
from ._inputs import Inputs
from ._model import Model
from ._watcher import Progress, Watcher


def earlier_model(start: Model | Path | None, device: str, threads: int) -> Model | None:
    return start if start is None or isinstance(start, Model) else load(start, device=device, threads=threads)


def training_inputs(
    papers: Table | None,
    nodes: GivenNodes | None,
    edges: GivenEdges | None,
    aliases: Table | None,
    config: Path | None,
    settings: Settings | None,
    earlier: Model | None,
) -> Inputs:
    trained = None if earlier is None else earlier._engine.table_settings()
    known = None if earlier is None else earlier.ids
    inputs = Inputs(papers, nodes, edges, config, settings, trained=trained, known=known)
    if aliases is not None:
        inputs.set("data.aliases", inputs.add_table(aliases, "<aliases>"))
    return inputs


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
    checkpoint_every: float | None = None,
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
        checkpoint_every: The seconds between checkpoints, or 0 for no periodic ones.
        device: "auto" takes a GPU if there is one. Or "cpu", or "cuda".
        threads: 0 for every core. The result does not depend on it.
        progress: False for no bar, or a function of the stage, its finished fraction and a detail.
    """
    earlier = earlier_model(start, device, threads)
    inputs = training_inputs(papers, nodes, edges, aliases, config, settings, earlier)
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
            checkpoint_every,
            None if earlier is None else earlier._engine,
            hardware,
            watcher,
        )
    return Model(engine, progress, watcher.notes)


@explained
def load(folder: Path, *, device: str = "auto", threads: int = 0, progress: Progress = True) -> Model:
    """Opens a model that `Model.save` or a command wrote. Searches use the CPU, whatever the `device`."""
    return Model(_native.load(path_or_empty(folder), _native.Hardware(device, threads)), progress)


@explained
def dry_run(
    papers: Table | None = None,
    *,
    nodes: GivenNodes | None = None,
    edges: GivenEdges | None = None,
    aliases: Table | None = None,
    start: Model | Path | None = None,
    config: Path | None = None,
    preset: str = "",
    settings: Settings | None = None,
    encoder: Path | None = None,
    device: str = "auto",
    threads: int = 0,
    progress: Progress = True,
) -> list[str]:
    """Reads and checks what `train` would, and returns the lines of its summary and of the memory needed."""
    earlier = earlier_model(start, device, threads)
    inputs = training_inputs(papers, nodes, edges, aliases, config, settings, earlier)
    engine = None if earlier is None else earlier._engine
    with Watcher(progress, inputs) as watcher:
        _native.dry_run(
            inputs, preset, path_or_empty(encoder), engine, _native.Hardware(device, threads), watcher
        )
    return watcher.notes


def list_keys() -> str:
    """Every config key and preset, as Markdown tables."""
    return _native.list_keys()


@explained
def synthetic_papers(
    count: int | None = None,
    *,
    authors: int | None = None,
    venues: int | None = None,
    preset: str = "demo",
    seed: int = 0,
) -> list[dict[str, Any]]:
    """A synthetic bibliography to try things on, oldest paper first, as `carl_synth` prints it.

    A count that is not given follows from the `preset`, which is "demo" (2,000 papers) or "aminer-2".
    """
    return [json.loads(line) for line in _native.synthetic_papers(preset, count, authors, venues, seed)]
