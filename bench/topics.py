#!/usr/bin/env python3
"""Measures a model's topics against known classes, and how often it says that a text does not fit.

usage: topics.py BIN_DIR MODEL [--labels TABLE] [--texts FILE...]

TABLE is gzipped, has tabs, and has the columns type, id and class. A node that is of another type than the
topics' members takes the commonest topic among its neighbours. Each FILE has a text on each line.
"""

import argparse
import csv
import gzip
import json
import math
import tempfile
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from pathlib import Path

from measuring import run, serving


def entropy(values: Iterable[Hashable]) -> float:
    counts = Counter(values)
    total = counts.total()
    return -sum(count / total * math.log(count / total) for count in counts.values())


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def topics_of_nodes(programs: Path, model: Path) -> dict[tuple[str, str], str]:
    with tempfile.TemporaryDirectory() as folder:
        run(programs / "carl_export", model, "--topics", folder, "--tables", folder)
        members = {(row["type"], row["id"]): row["topic"] for row in read_rows(Path(folder, "members.csv"))}
        edges = read_rows(Path(folder, "edges.csv"))
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for edge in edges:
        ends = (edge["from_type"], edge["from"]), (edge["to_type"], edge["to"])
        for node, neighbour in (ends, ends[::-1]):
            if neighbour in members:
                votes[node][members[neighbour]] += 1
    return {node: counts.most_common(1)[0][0] for node, counts in votes.items()} | members


def score_topics(programs: Path, model: Path, labels: Path) -> dict[str, float]:
    topic_of = topics_of_nodes(programs, model)
    with gzip.open(labels, "rt", encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        pairs = [(row["class"], topic_of.get((row["type"], row["id"]), "")) for row in rows]
    classes, topics = zip(*pairs, strict=True)
    largest: dict[str, int] = defaultdict(int)
    for (_, topic), count in Counter(pairs).items():
        largest[topic] = max(largest[topic], count)
    return {
        "topics": len(largest),
        "nmi": round(2 - 2 * entropy(pairs) / (entropy(classes) + entropy(topics)), 3),
        "purity": round(sum(largest.values()) / len(pairs), 3),
    }


def share_flagged(programs: Path, model: Path, texts: Path) -> float:
    """A text in which the model knows no word is an error, and counts as flagged."""
    lines = texts.read_text(encoding="utf-8").splitlines()
    with serving(programs / "carl_search", model) as reply_to:
        replies = [reply_to({"text": text, "k": 1}) for text in lines]
    return round(sum(not reply.get("fits") for reply in replies) / len(replies), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--texts", type=Path, nargs="+", default=[])
    arguments = parser.parse_args()
    if arguments.labels:
        print(json.dumps(score_topics(arguments.programs, arguments.model, arguments.labels)))
    for texts in arguments.texts:
        flagged = share_flagged(arguments.programs, arguments.model, texts)
        print(json.dumps({"texts": texts.name, "flagged": flagged}))


if __name__ == "__main__":
    main()
