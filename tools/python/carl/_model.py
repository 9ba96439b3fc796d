import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    Names,
    NewNodes,
    Path,
    Settings,
    Table,
    Time,
    explain,
    explained,
    is_path,
    names_of,
    path_or_empty,
    time_of,
)
from ._errors import InputError
from ._graphs import GivenEdges, GivenNodes
from ._inputs import Inputs
from ._lists import Lists, padded_lists
from ._queries import report_faults, rows_of_answers, search_options, texts_of
from ._reports import Assignment, Evaluation, Map, Topics
from ._rows import Hits, HitsOfSeveral, Rows, table_of
from ._server import Server
from ._tables import columns_of, is_frame, is_list, plain, values_of
from ._watcher import Progress, Watcher


class Vectors(NamedTuple):
    """The ids of some nodes of one type, and a float32 row for each."""

    ids: list[str]
    vectors: NDArray[np.float32]


class Model:
    """A trained model, from `carl.train` or `carl.load`. Threads may share one.

    A node is named as "TYPE:ID" or "TYPE:NAME". New records are given as to `carl.train`, and are read with
    the columns of training unless others are named; their `settings` may hold only keys of `data`. They may
    also be `new`, a dict or a list of them, each with a "type" and any of "id", "name", "text", "time" and
    "edges" (for each relation, the ids at the other end).

    `notes` is the summary of its training or last change. `progress` is as in `carl.train`, and may be
    set.
    """

    def __init__(self, engine: _native.Engine, progress: Progress, notes: Sequence[str] = ()) -> None:
        self._engine = engine
        self._ids: dict[str, NDArray[np.object_]] = {}
        self._changing = threading.Lock()
        self.progress = progress
        self.notes = list(notes)

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(self.vectors(type_)):,} {type_}" for type_ in self.types)
        return f"<carl.Model of {counts}; {self.dimensions} dimensions>"

    @property
    def dimensions(self) -> int:
        """The length of every vector."""
        return self._engine.dimensions()

    @property
    def types(self) -> list[str]:
        """The types of its nodes."""
        return self._engine.types()

    @explained
    def vectors(self, type: str) -> NDArray[np.float32]:
        """A row for each node of the type. It is the model's own memory, and so is read-only.

        It stays valid, and unchanged, when the model is extended or deleted. Compare vectors by cosine.
        """
        return self._engine.vectors(type)

    @explained
    def ids(self, type: str) -> NDArray[np.object_]:
        """The id of each row of `vectors(type)`, as a read-only array of strings that is made once."""
        made = self._ids  # before the engine, which `extend` replaces first
        if type not in made:
            ids = np.array(self._engine.ids(type), dtype=object)
            ids.flags.writeable = False
            made[type] = ids
        return made[type]

    @explained
    def names(self, type: str) -> NDArray[np.object_]:
        """The name or title of each row of `vectors(type)`."""
        return np.array(self._engine.names(type), dtype=object)

    @explained
    def vector(self, node: str) -> NDArray[np.float32]:
        """The vector of one node, such as "author:jane roe"."""
        with Watcher(self.progress) as watcher:
            return self._engine.vector_of(node, watcher).ravel()

    @explained
    def table(self, name: str) -> Rows:
        """One of the tables "nodes", "edges", "records", "authorships" and "references".

        `to_pandas`, `to_polars` and `to_arrow` make a data frame of it.
        """
        with Watcher(self.progress) as watcher:
            return table_of(*self._engine.table(name, watcher))

    @explained
    def save(self, folder: Path, *, force: bool = False) -> None:
        """Writes a folder for `carl.load` and the commands. It appears whole or not at all.

        Unless `force`, it refuses to undo what another run has written there since this model was loaded, and
        to replace another model whose records would be lost.
        """
        self._engine.save(path_or_empty(folder), force)

    def search(
        self,
        text: str | None = None,
        *,
        node: Names | None = None,
        vector: ArrayLike | None = None,
        papers: Table | None = None,
        nodes: GivenNodes | None = None,
        edges: GivenEdges | None = None,
        new: NewNodes | None = None,
        settings: Settings | None = None,
        type: str = "",
        relation: str = "",
        k: int = 10,
        rank: str = "",
        unlike: Names | None = None,
        among: Names | None = None,
        topic: Names | None = None,
        venue: Names | None = None,
        institution: Names | None = None,
        min_links: int = 0,
        since: Time | None = None,
        before: Time | None = None,
        exclude_linked: bool = False,
        anonymous: bool = False,
        details: bool = False,
        abstracts: bool = False,
    ) -> Rows:
        """The `k` nodes that best answer a query, with their scores and reasons.

        The query is a `text`, one `node` or several together, a `vector`, or each of some new records in
        turn. A text may be a person's name or a DOI, and beside a node it is the subject of the results.
        The results have the query's type, unless `type` names another. `rank` is "learned" or "cosine".
        `relation` names the link that is asked for, where several join the two types.
        `details` adds the parts of each reason, as the lists "words", "closest" and "shared", and `abstracts`
        each result's text.

        Results are to be `unlike` those nodes, `among` those ids or names, within a `topic`, a `venue` or an
        `institution` (or any of a list of them), with at least `min_links` edges,
        and active `since` and `before` a year or date. `exclude_linked` leaves out what the query is linked
        to: for a submission, its authors and their co-authors. It then refuses one with no author, unless
        `anonymous`.
        """
        records = not (papers is nodes is edges is new is None)
        if (text is not None or node is not None) + (vector is not None) + records != 1:
            raise InputError("give a text, a node or both, or else exactly one of a vector and new records")
        try:  # neither a decorator nor a context, as each would add a hundredth to a query's time
            options = search_options(
                type, relation, k, rank, unlike, among, min_links, since, before, exclude_linked, anonymous,
                topic, venue, institution, abstracts,
            )  # fmt: skip
            if records:
                inputs = self._records(papers, nodes, edges, new, settings)
                return self._search_records(inputs, options, details)
            watcher = Watcher(False)
            if node is not None:
                seeds = [node] if isinstance(node, str) else names_of(node)
                if text is not None:
                    options.about = text
                found = self._engine.search_nodes(seeds, options, details, watcher)
            elif text is not None:
                found = self._engine.search_text(text, options, details, watcher)
            else:
                values = np.ravel(np.asarray(vector, float)).tolist()
                found = self._engine.search_vector(values, options, details, watcher)
        except TypeError as error:
            explain(error, Model.search, locals())
            raise
        for line in found[1]:
            watcher.note(line)
        rows = Hits(found[0])
        rows.notes = watcher.notes
        if not found[4]:
            rows.fits = False
            rows.notes = sorted(rows.notes, key=lambda line: line != found[1][0])
        return rows

    def _search_records(self, inputs: Inputs, options: _native.Search, details: bool) -> Rows:
        with Watcher(self.progress, inputs) as watcher:
            return rows_of_answers(self._engine.search_records(inputs, options, details, watcher), watcher)

    @explained
    def search_each(
        self,
        texts: Iterable[str] | None = None,
        *,
        node: Names | None = None,
        all: str = "",
        type: str = "",
        relation: str = "",
        k: int = 10,
        rank: str = "",
        unlike: Names | None = None,
        among: Names | None = None,
        topic: Names | None = None,
        venue: Names | None = None,
        institution: Names | None = None,
        min_links: int = 0,
        since: Time | None = None,
        before: Time | None = None,
        exclude_linked: bool = False,
        details: bool = False,
        abstracts: bool = False,
        arrays: bool = False,
    ) -> Rows | Lists:
        """Answers each of many `texts`, each `node` of a list, or `all` nodes of a type. See `search`.

        This is far quicker than a search for each. The rows have reasons only with `details`. Their "query"
        is a node, or "text:0" for the first text. With `arrays` it returns `Lists` in place of rows.
        """
        if (texts is not None) + (node is not None) + bool(all) != 1:
            raise InputError("give exactly one of texts, node and all")
        if arrays and details:
            raise InputError("arrays hold no reasons; give details or arrays, and not both")
        asked = (all, names_of(node), [] if texts is None else texts_of(texts, "search_each", "search"))
        options = search_options(
            type, relation, k, rank, unlike, among, min_links, since, before, exclude_linked, False,
            topic, venue, institution, abstracts,
        )  # fmt: skip
        with Watcher(self.progress) as watcher:
            if not arrays:
                answers = self._engine.search_each_as_rows(asked, options, details, watcher)
                return rows_of_answers(answers, watcher)
            found = self._engine.search_each_as_arrays(asked, options, watcher)
            queries, faults, type_, counts, rows, scores = found
            report_faults(faults, len(queries), watcher)
            return padded_lists(queries, type_, counts, rows, scores)

    @explained
    def score_pairs(
        self, pairs: Iterable[tuple[str, str]] | Table, *, rank: str = "", details: bool = False
    ) -> Rows:
        """Scores the second node of each pair as a result for the first, and keeps their order.

        `pairs` may be a table of two columns. If those are named after types, they hold plain ids or names.
        """
        if is_path(pairs):
            raise TypeError("give the pairs themselves, or a data frame of them, and not a file")
        given = pairs if is_frame(pairs) or isinstance(pairs, Mapping) else values_of(pairs)
        if isinstance(given, list):
            given = [tuple(pair) if is_list(pair) else pair for pair in given] or {"first": [], "second": []}
        columns = list(columns_of(given, "<pairs>").items())[:2]
        if len(columns) < 2:
            raise InputError("<pairs>: each row needs two nodes")
        first, second = (self._nodes_in(column, cells) for column, cells in columns)
        with Watcher(self.progress) as watcher:
            found = self._engine.score_pairs(list(zip(first, second, strict=True)), rank, details, watcher)
        rows = HitsOfSeveral(found[0])
        rows.notes = watcher.notes
        return rows

    @explained
    def embed(self, texts: str | Iterable[str], *, type: str = "") -> NDArray[np.float32]:
        """The vector of a new node with this text, or a row for each of several texts.

        Among several, one in which the model knows no word gets zeros, and a warning. `type` says what the
        texts are, where several types have text.
        """
        with Watcher(self.progress) as watcher:
            if isinstance(texts, str):
                return self._engine.embed_text(texts, type, watcher).ravel()
            return self._engine.embed_texts(texts_of(texts, "embed", "infer"), type, watcher)

    @explained
    def infer(
        self,
        papers: Table | None = None,
        *,
        nodes: GivenNodes | None = None,
        edges: GivenEdges | None = None,
        new: NewNodes | None = None,
        settings: Settings | None = None,
        method: str = "peers",
    ) -> dict[str, Vectors]:
        """By type, the vectors of new records and of the new nodes that they name. The model does not change.

        `method` places the nodes without text: "peers", "walks" or "mean".
        """
        inputs = self._records(papers, nodes, edges, new, settings)
        with Watcher(self.progress, inputs) as watcher:
            found = self._engine.embed(inputs, method, watcher)
        return {type_: Vectors(ids, vectors) for type_, ids, vectors in found}

    @explained
    def extend(
        self,
        papers: Table | None = None,
        *,
        nodes: GivenNodes | None = None,
        edges: GivenEdges | None = None,
        new: NewNodes | None = None,
        settings: Settings | None = None,
        method: str = "peers",
    ) -> "Model":
        """Adds new records to this model, in memory and without training, and returns it. See `infer`.

        No old vector changes. If it fails or is interrupted, the model stays as it was.
        """
        inputs = self._records(papers, nodes, edges, new, settings)
        with self._changing, Watcher(self.progress, inputs) as watcher:
            self._engine = self._engine.extended(inputs, method, watcher)
            self._ids = {}
            self.notes = watcher.notes
        return self

    @explained
    def edit(
        self,
        replace: Table | None = None,
        *,
        nodes: GivenNodes | None = None,
        edges: GivenEdges | None = None,
        remove: Names | None = None,
        aliases: Table | None = None,
        topic_names: Mapping[str, str] | None = None,
        new_topics: bool = False,
        settings: Settings | None = None,
    ) -> "Model":
        """Changes this model as `carl_edit` does, in memory and without training, and returns it.

        Each paper of `replace` takes the place of the model's records of it. In a model of tables, `nodes`
        and `edges` hold the corrected rows. `remove` names nodes as "TYPE:ID", and `aliases` is a table that
        joins or parts people. `notes` then lists the rows that were removed, and the texts that still hold a
        removed person's name. `topic_names` has new names by the topics' ids, and `new_topics` finds
        the topics afresh. If it fails or is interrupted, the model stays as it was.
        """
        inputs = self._records(replace, nodes, edges, None, settings)
        table = "" if aliases is None else inputs.add_table(aliases, "<aliases>")
        names = [(str(topic), name) for topic, name in (topic_names or {}).items()]
        with self._changing, Watcher(self.progress, inputs) as watcher:
            self._engine = self._engine.edited(
                inputs, names_of(remove), table, names, bool(new_topics), watcher
            )
            self._ids = {}
            self.notes = watcher.notes
        return self

    @explained
    def assign(
        self,
        papers: Table,
        reviewers: Table | Iterable[str],
        *,
        per_paper: int = 3,
        max_load: int | None = None,
        conflicts: Table | None = None,
        bids: Table | None = None,
        keep: Table | None = None,
        roles: Names | None = None,
        coauthors_since: Time | None = None,
        anonymous: bool = False,
        settings: Settings | None = None,
        out: Path | None = None,
        format: str = "",
    ) -> Assignment:
        """Gives each submission `per_paper` reviewers, with no conflict of interest, as `carl_assign` does.

        `reviewers` is a list of names or ids, or a table. `conflicts` and `bids` are tables of a paper and a
        reviewer. `keep` is an earlier assignment, whose pairs stay, and `roles` chooses who reviews.
        The loads are even, unless `max_load` only bounds them. With `out`, the command's files are written
        there too, among them the upload in a conference system's `format`.
        """
        inputs = Inputs(papers, settings=settings)
        committee = inputs.add_people(reviewers, "<reviewers>")
        if max_load is not None and max_load < 1:
            raise InputError(f"max_load must be at least 1, not {max_load}")
        with Watcher(self.progress, inputs) as watcher:
            found = self._engine.assign(
                inputs,
                committee,
                inputs.add_tables(conflicts, "conflicts", ("paper", "reviewer")),
                inputs.add_tables(bids, "bids", ("paper", "reviewer", "bid")),
                per_paper,
                max_load or 0,
                time_of("coauthors_since", coauthors_since),
                bool(anonymous),
                format,
                path_or_empty(out),
                "" if keep is None else inputs.add_table(keep, "<keep>", ("paper", "reviewer")),
                names_of(roles),
                watcher,
            )
        return Assignment(found, watcher.notes)

    @explained
    def bibliography(self, results: Rows | Names, format: str = "ris") -> str:
        """The records of a search's results, or of some nodes, as a "ris", "bibtex" or "csv" file's text."""
        nodes = [row["node"] for row in results] if isinstance(results, Rows) else names_of(results)
        return self._engine.bibliography(nodes, format)

    def topics(self) -> Topics:
        """The model's topics and subtopics, with their trends, their leaders and a report."""
        with Watcher(self.progress) as watcher:
            return Topics(self._engine.topics(watcher))

    @explained
    def map(self, types: Names | None = None, *, max_points: int = 50_000, seed: int = 0) -> Map:
        """A map of the nodes, coloured by topic. With more than `max_points`, it shows a sample."""
        with Watcher(self.progress) as watcher:
            return Map(self._engine.map(names_of(types), max_points, seed, watcher))

    @explained
    def serve(
        self,
        *,
        port: int = 8765,
        host: str = "127.0.0.1",
        open: bool = False,
        background: bool = False,
        allow_host: Names | None = None,
        token: str | None = None,
        no_token: bool = False,
        time_limit: float = 10,
        threads: int = 0,
    ) -> Server:
        """Serves the model as it is now, with the pages and the JSON interface of `carl_serve`.

        It runs until Ctrl-C. With `background` it returns at once, and runs until `Server.stop` or the end of
        the program. A `port` of 0 takes any that is free, and `open` shows the first page in your browser.
        Any other `host` than loopback, and any name in `allow_host`, needs a `token` or `no_token`. The token
        comes from CARL_TOKEN unless you give one.
        """
        secret = os.environ.get("CARL_TOKEN", "") if token is None else token
        with Watcher(self.progress) as watcher:
            native = _native.Server(
                self._engine, host, names_of(allow_host), secret, no_token, port, threads, time_limit, watcher
            )
        server = Server(native)
        if open:
            server.open()
        if not background:
            server.wait()
        return server

    @explained
    def export(
        self,
        *,
        word2vec: Path | None = None,
        projector: Path | None = None,
        tables: Path | None = None,
        topics: Path | None = None,
        types: Names | None = None,
    ) -> None:
        """Writes the vectors as a file of word2vec text, or as a folder for the TensorBoard projector.

        `tables` is a folder for every `table`, as CSV, and `topics` one for the report on the topics.
        """
        with Watcher(self.progress) as watcher:
            self._engine.write(
                path_or_empty(word2vec),
                path_or_empty(projector),
                path_or_empty(tables),
                path_or_empty(topics),
                names_of(types),
                watcher,
            )

    @explained
    def evaluate(
        self,
        papers: Table | None = None,
        *,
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
    ) -> Evaluation:
        """Scores the model on the data from `split` on, beside simple baselines, as `carl_eval score` does.

        Give all the data, from before and after the split. A model that has seen the test is refused, so
        train it with `settings={"data.before": split}`. `carl.compare` does both steps.
        """
        inputs = Inputs(papers, nodes, edges, config, settings, trained=self._engine.table_settings())
        test = _native.EdgeTest(
            time_of("split", split), hold_out, names_of(tasks), names_of(relations), seed, method
        )
        with Watcher(self.progress, inputs) as watcher:
            return Evaluation(self._engine.evaluate_edges(inputs, test, watcher))

    @explained
    def evaluate_edges(self, test: Table, *, relation: str = "", k: int = 10) -> Evaluation:
        """Gives Recall@k and nDCG@k on edges that training has not seen, as `carl_eval edges` does.

        `test` has the columns of the table that the relation was read from.
        """
        inputs = Inputs()
        file = inputs.add_table(test, "<test>")
        with Watcher(self.progress, inputs) as watcher:
            return Evaluation(self._engine.evaluate_edge_file(inputs, file, relation, k, watcher))

    @explained
    def evaluate_classes(
        self, labels: Table, *, type: str = "", column: str = "", train: int = 0, seed: int = 0
    ) -> Evaluation:
        """Classifies and clusters nodes by their vectors, as `carl_eval classes` does.

        `labels` has the columns "id" and "class" (or `column`), and "type" unless that is given. `train` is
        the percentage of each class to train on; by default, the table's column "part" decides, or else it is
        10.
        """
        inputs = Inputs()
        file = inputs.add_table(labels, "<labels>")
        with Watcher(self.progress, inputs) as watcher:
            return Evaluation(self._engine.evaluate_labels(inputs, file, type, column, train, seed, watcher))

    def _nodes_in(self, column: str, cells: list[Any]) -> list[str]:
        prefix = f"{column.lower()}:" if column.lower() in map(str.lower, self.types) else ""
        ids = [plain(cell) for cell in cells]
        if None in ids:
            raise InputError(f"<pairs>, row {ids.index(None)}: a node is missing")
        return [one if one.lower().startswith(prefix) else prefix + one for one in map(str, ids)]

    def _records(
        self,
        papers: Table | None,
        nodes: GivenNodes | None,
        edges: GivenEdges | None,
        new: NewNodes | None,
        settings: Settings | None,
    ) -> Inputs:
        return Inputs(papers, nodes, edges, None, settings, new, self._engine.table_settings(), self.ids)
