"""Times CARL and its peers from a file to everybody's list, and scores the lists on held-out data."""

import gzip
import json
import math
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measuring import Argument, run

PEERS = ("GF-CF", "ALS", "gensim", "pycleora")


class Point(NamedTuple):
    method: str
    seconds: float
    ndcg: float


@dataclass
class Task:
    title: str
    k: int
    training: list[Argument]  # the flags of carl_train
    search: list[Argument]  # and of carl_search
    peer_files: list[Path]  # see peers/recommenders.py
    relevant: dict[int, set[int]]

    def ndcg(self, lists: dict[int, list[int]]) -> float:
        gains = [1 / math.log2(place + 2) for place in range(self.k)]

        def of_user(user: int, items: set[int]) -> float:
            found = sum(gain for gain, item in zip(gains, lists.get(user, []), strict=False) if item in items)
            return found / sum(gains[: len(items)])

        return statistics.mean(of_user(user, items) for user, items in self.relevant.items())


def write_pairs(path: Path, pairs: Iterable[Iterable[int]]) -> Path:
    path.write_text("".join(f"{first}\t{second}\n" for first, second in pairs))
    return path


def by_user(pairs: Iterable[Iterable[int]]) -> dict[int, set[int]]:
    items = defaultdict(set)
    for user, item in pairs:
        items[user].add(item)
    return items


def items_task(title: str, folder: Path, work: Path) -> Task:
    """For a folder with carl.yaml, train.tsv.gz and test.tsv.gz, whose users and items are numbers."""
    train, test = (
        np.loadtxt(folder / f"{part}.tsv.gz", int, skiprows=1).tolist() for part in ("train", "test")
    )
    search: list[Argument] = ["--all", "user", "--type", "item"]
    known = write_pairs(work / "known.tsv", train)
    return Task(
        f"{title}: new items for every user", 20, [folder / "carl.yaml"], search, [known], by_user(test)
    )


def collaborators_task(title: str, path: Path, year: int, work: Path) -> Task:
    """The papers before `year` are given. An author's new co-authors in the later ones are relevant."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        papers = [json.loads(line) for line in lines]
    earlier = [paper for paper in papers if paper["year"] < year]
    authors = {name: None for paper in earlier for name in paper["authors"]}
    numbers = {name: number for number, name in enumerate(authors)}
    nodes = {paper["id"]: len(numbers) + place for place, paper in enumerate(earlier)}

    def team(paper: dict[str, list[str]]) -> list[int]:
        return [numbers[name] for name in paper["authors"] if name in numbers]

    known = {pair for paper in earlier for pair in permutations(team(paper), 2)}
    known |= {(author, author) for author in numbers.values()}
    later = {pair for paper in papers if paper["year"] >= year for pair in permutations(team(paper), 2)}
    graph = [(author, nodes[paper["id"]]) for paper in earlier for author in team(paper)]
    graph += [
        (nodes[paper["id"]], nodes[cited])
        for paper in earlier
        for cited in paper["references"]
        if cited in nodes
    ]
    # With numbers for ids, every method has the same authors.
    records = work / "earlier.jsonl"
    with records.open("w", encoding="utf-8") as out:
        for paper in earlier:
            named = [{"id": str(numbers[name]), "name": name} for name in paper["authors"]]
            print(json.dumps(paper | {"authors": named}), file=out)
    files = [write_pairs(work / "co-authors.tsv", sorted(known)), write_pairs(work / "graph.tsv", graph)]
    flags: list[Argument] = ["--papers", records, "--set", "data.exact_names=true"]
    return Task(
        f"{title}: new co-authors for every author",
        10,
        flags,
        ["--all", "author"],
        files,
        by_user(later - known),
    )


def time_carl(binaries: Path, preset: str, task: Task, work: Path) -> Point:
    model = work / "recommender"
    training = run(binaries / "carl_train", *task.training, "--preset", preset, "--out", model, "--force")
    search = run(binaries / "carl_search", model, *task.search, "-k", task.k, "--exclude-linked")
    lists = defaultdict(list)
    for line in search.output.splitlines():
        query, _, result = line.split("\t")[:3]
        lists[int(query.partition(":")[2])].append(int(result.partition(":")[2]))
    return Point(f"CARL, {preset}", training.seconds + search.seconds, task.ndcg(lists))


def time_peer(method: str, task: Task, work: Path) -> Point:
    script, out = Path(__file__).parent / "peers" / "recommenders.py", work / "lists.npy"
    known, *graph = task.peer_files
    seconds = run(sys.executable, script, method, known, task.k, out, *graph).seconds
    return Point(method, seconds, task.ndcg(dict(enumerate(np.load(out).tolist()))))


def draw(results: list[tuple[Task, list[Point]]], picture: Path) -> None:
    from matplotlib import pyplot, ticker

    figure, panels = pyplot.subplots(1, len(results), figsize=(5.2 * len(results), 3.9), layout="constrained")
    for panel, (task, points) in zip(np.ravel(panels), results, strict=True):
        best = max(point.ndcg for point in points)
        for method, seconds, ndcg in points:
            is_ours = method.startswith("CARL")
            colour = "#d55e00" if is_ours else "#555555"
            panel.scatter(seconds, ndcg, color=colour)
            # The best points lie close together, so there a peer's label goes below.
            goes_below = not is_ours and ndcg > best / 2
            label, rise = method.replace(", ", "\n"), -13 if goes_below else 6
            style = {"color": colour, "size": 9, "ha": "center"}
            panel.annotate(label, (seconds, ndcg), (0, rise), textcoords="offset points", **style)
        panel.set(title=task.title, xscale="log", ylabel=f"nDCG@{task.k}")
        panel.set_xlabel("seconds from the file to the last list")
        times = [point.seconds for point in points]
        panel.set(xlim=(0.7 * min(times), 1.5 * max(times)), ylim=(0, 1.2 * best))
        panel.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        panel.xaxis.set_major_formatter("{x:g}")
        panel.xaxis.set_minor_formatter(ticker.NullFormatter())
        panel.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture, dpi=110)
