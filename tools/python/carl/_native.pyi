"""The public C++ interface, as tools/python/module.cpp binds it. core/api/carl.h describes it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._inputs import Inputs
from ._watcher import Watcher

Matrix: TypeAlias = NDArray[np.float32]
Results: TypeAlias = tuple[list[dict[str, Any]], list[str], str, str, bool]  # hits, notes, query, fault, fits
Frame: TypeAlias = tuple[list[str], list[list[Any]]]
TopicReport: TypeAlias = tuple[Frame, Frame, Frame, Frame, str]
Asked: TypeAlias = tuple[str, Sequence[str], Sequence[str]]  # a type, nodes, texts
ScoreSheet: TypeAlias = tuple[str, str]  # table, JSON
ReviewAssignment: TypeAlias = tuple[
    list[tuple[str, str, float, str, str, str]],
    list[tuple[str, str, str, str]],
    list[str],
    list[str],
    Matrix,
    list[str],
    str,
    list[tuple[str, str, str, str, str]],
    list[tuple[str, int, str, str]],
]
MapPage: TypeAlias = tuple[str, list[str], list[tuple[str, str, str, float, float, int]], list[list[str]]]

class Hardware:
    def __init__(self, device: str, threads: int) -> None: ...

class NewNode:
    def __init__(
        self, type: str, id: str, name: str, text: str, time: float | None, edges: Mapping[str, Sequence[str]]
    ) -> None: ...

class Search:
    about: str
    topics: Sequence[str]
    venues: Sequence[str]
    institutions: Sequence[str]
    abstracts: bool
    def __init__(
        self,
        type: str,
        k: int,
        among: Sequence[str] | None,
        min_links: int,
        since: float | None,
        exclude_linked: bool,
        before: float | None,
        unlike: Sequence[str],
        rank: str,
        anonymous: bool,
        relation: str,
    ) -> None: ...

class EdgeTest:
    def __init__(
        self,
        split: float | None,
        hold_out: int,
        tasks: Sequence[str],
        relations: Sequence[str],
        seed: int,
        method: str,
    ) -> None: ...

class Engine:
    def dimensions(self) -> int: ...
    def types(self) -> list[str]: ...
    def table_settings(self) -> dict[str, list[str]]: ...
    def ids(self, type: str, /) -> list[str]: ...
    def names(self, type: str, /) -> list[str]: ...
    def vectors(self, type: str, /) -> Matrix: ...
    def vector_of(self, node: str, watcher: Watcher, /) -> Matrix: ...
    def table(self, name: str, watcher: Watcher, /) -> Frame: ...
    def save(self, folder: str, force: bool, /) -> None: ...
    def embed_text(self, text: str, type: str, watcher: Watcher, /) -> Matrix: ...
    def embed_texts(self, texts: Sequence[str], type: str, watcher: Watcher, /) -> Matrix: ...
    def embed(
        self, inputs: Inputs, method: str, watcher: Watcher, /
    ) -> list[tuple[str, list[str], Matrix]]: ...
    def extended(self, inputs: Inputs, method: str, watcher: Watcher, /) -> Engine: ...
    def edited(
        self,
        inputs: Inputs,
        remove: Sequence[str],
        aliases: str,
        topic_names: Sequence[tuple[str, str]],
        new_topics: bool,
        watcher: Watcher,
        /,
    ) -> Engine: ...
    def search_text(self, text: str, search: Search, details: bool, watcher: Watcher, /) -> Results: ...
    def search_nodes(
        self, nodes: Sequence[str], search: Search, details: bool, watcher: Watcher, /
    ) -> Results: ...
    def search_vector(
        self, vector: Sequence[float], search: Search, details: bool, watcher: Watcher, /
    ) -> Results: ...
    def search_records(
        self, inputs: Inputs, search: Search, details: bool, watcher: Watcher, /
    ) -> list[Results]: ...
    def search_each_as_rows(
        self, asked: Asked, search: Search, reasons: bool, watcher: Watcher, /
    ) -> list[Results]: ...
    def search_each_as_arrays(
        self, asked: Asked, search: Search, watcher: Watcher, /
    ) -> tuple[list[str], list[str], str, list[int], list[int], Matrix]: ...
    def score_pairs(
        self, pairs: Sequence[tuple[str, str]], rank: str, details: bool, watcher: Watcher, /
    ) -> Results: ...
    def assign(
        self,
        inputs: Inputs,
        reviewers: str,
        conflicts: Sequence[str],
        bids: Sequence[str],
        per_paper: int,
        max_load: int,
        coauthors_since: float | None,
        anonymous: bool,
        format: str,
        out: str,
        keep: str,
        roles: Sequence[str],
        watcher: Watcher,
    ) -> ReviewAssignment: ...
    def map(self, types: Sequence[str], max_points: int, seed: int, watcher: Watcher, /) -> MapPage: ...
    def topics(self, watcher: Watcher, /) -> TopicReport: ...
    def bibliography(self, nodes: Sequence[str], format: str, /) -> str: ...
    def write(
        self,
        word2vec: str,
        projector: str,
        tables: str,
        topics: str,
        types: Sequence[str],
        watcher: Watcher,
        /,
    ) -> None: ...
    def evaluate_edges(self, inputs: Inputs, test: EdgeTest, watcher: Watcher, /) -> ScoreSheet: ...
    def evaluate_edge_file(
        self, inputs: Inputs, file: str, relation: str, k: int, watcher: Watcher, /
    ) -> ScoreSheet: ...
    def evaluate_labels(
        self, inputs: Inputs, labels: str, type: str, column: str, train: int, seed: int, watcher: Watcher, /
    ) -> ScoreSheet: ...

def version() -> str: ...
def time_given(name: str, text: str, /) -> float: ...
def spreadsheet_cell(text: str, /) -> str: ...
def load(folder: str, hardware: Hardware, /) -> Engine: ...
def train(
    inputs: Inputs,
    preset: str,
    encoder: str,
    out: str,
    resume: bool,
    force: bool,
    checkpoint_every: float | None,
    start: Engine | None,
    hardware: Hardware,
    watcher: Watcher,
    /,
) -> Engine: ...
def run_experiment(
    inputs: Inputs,
    test: EdgeTest,
    out: str,
    methods: Sequence[str],
    vary: Sequence[str],
    preset: str,
    seeds: int,
    hardware: Hardware,
    watcher: Watcher,
    /,
) -> ScoreSheet: ...
def dry_run(
    inputs: Inputs, preset: str, encoder: str, start: Engine | None, hardware: Hardware, watcher: Watcher, /
) -> None: ...
def list_keys() -> str: ...
def write_split(
    inputs: Inputs, test: EdgeTest, out: str, hardware: Hardware, watcher: Watcher, /
) -> None: ...
def evaluate_folders(
    inputs: Inputs,
    test: EdgeTest,
    vectors: str,
    new_nodes: str,
    new_authors: str,
    hardware: Hardware,
    watcher: Watcher,
    /,
) -> ScoreSheet: ...
def evaluate_labels(
    inputs: Inputs,
    folders: Sequence[str],
    labels: str,
    type: str,
    column: str,
    train: int,
    seed: int,
    hardware: Hardware,
    watcher: Watcher,
    /,
) -> ScoreSheet: ...
def synthetic_papers(
    preset: str, papers: int | None, authors: int | None, venues: int | None, seed: int, /
) -> list[str]: ...

class Server:
    def __init__(
        self,
        engine: Engine,
        host: str,
        public_names: list[str],
        token: str,
        no_token: bool,
        port: int,
        threads: int,
        time_limit: float,
        watcher: Watcher,
        /,
    ) -> None: ...
    def url(self) -> str: ...
    def stop(self) -> None: ...
