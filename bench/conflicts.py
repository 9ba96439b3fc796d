#!/usr/bin/env python3
"""Counts the false and the missed conflicts of carl_assign on a real bibliography.

The newest 300 papers are the submissions, and the committee is the most productive authors of the others.
The truth comes from the whole bibliography: who is who, as a training on all of it finds, and the
first part of each affiliation, which Web of Science spells in one way for each institution. The round itself
sees the submissions' authors only by name, and their affiliations as written.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

Row = dict[str, str]
SUBMISSIONS = 300


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def write(path: Path, header: str, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as lines:
        csv.writer(lines).writerows([header.split(), *rows])


def places_of(row: Row) -> list[str]:
    cell = row["affiliations"]
    return list(json.loads(cell)) if cell.startswith('["') else [cell] if cell else []


def institutions(affiliations: Iterable[str]) -> set[str]:
    return {text.split(",")[0].lower() for text in affiliations}


def tables_of(programs: Path, files: Sequence[Path], folder: Path) -> Path:
    """Trains a model in `folder`, whose vectors do not matter here, and exports its tables."""
    settings = ["--set=train.max_steps=5", "--set=ranking.weights=built-in", "--preset=fast"]
    subprocess.run(
        [programs / "carl_train", "--papers", *files, "--out", folder, *settings],
        check=True,
        capture_output=True,
    )
    tables = folder.with_suffix(".tables")
    subprocess.run([programs / "carl_export", folder, "--tables", tables], check=True, capture_output=True)
    return tables


class Conference:
    def __init__(self, tables: Path, members: int) -> None:
        self.records = {row["record"]: row for row in read(tables / "records.csv") if row["year"]}
        self.bylines: dict[str, list[Row]] = defaultdict(list)
        for row in read(tables / "authorships.csv"):
            if row["record"] in self.records and row["author"]:
                self.bylines[row["record"]].append(row)
        by_year = sorted(self.bylines, key=lambda record: int(self.records[record]["year"]))
        self.past, self.new = by_year[:-SUBMISSIONS], by_year[-SUBMISSIONS:]
        authorships = [row for record in self.past for row in self.bylines[record]]
        counts = Counter(row["author"] for row in authorships)
        latest = {row["author"]: row for row in authorships}
        self.committee = {author: latest[author] for author, _ in counts.most_common(members)}

    def write_papers(self, path: Path, records: Sequence[str]) -> None:
        def cells(record: str) -> list[str]:
            byline, paper = self.bylines[record], self.records[record]
            names = "; ".join(row["name"] for row in byline)
            return [record, paper["title"], paper["year"], names, "; ".join(self.affiliations(record))]

        write(path, "id title year authors affiliations", map(cells, records))

    def affiliations(self, record: str) -> list[str]:
        rows = [self.records[record], *self.bylines[record]]
        return sorted({text for row in rows for text in places_of(row)})

    def write_committee(self, path: Path, past_tables: Path) -> None:
        """Each member is settled as the author of their latest paper."""
        nodes = {(row["paper"], row["name"]): row["author"] for row in read(past_tables / "authorships.csv")}
        # Two people of the whole bibliography may be one in its past.
        by_node = {nodes[row["record"], row["name"]]: row for row in reversed(self.committee.values())}
        self.committee = {row["author"]: row for row in by_node.values()}
        rows = [
            [row["name"], f"{number}@gmail.com", nodes[row["record"], row["name"]], "; ".join(places_of(row))]
            for number, row in enumerate(self.committee.values())
        ]
        write(path, "name email author affiliation", rows)

    def true_conflicts(self) -> set[tuple[str, int]]:
        partners: dict[str, set[str]] = defaultdict(set)
        for byline in self.bylines.values():
            for row in byline:
                partners[row["author"]].update(other["author"] for other in byline)
        found = set()
        for record in self.new:
            authors = {row["author"] for row in self.bylines[record]}
            places = institutions(self.affiliations(record))
            for number, (member, row) in enumerate(self.committee.items()):
                if authors & partners[member] or places & institutions(places_of(row)):
                    found.add((record, number))
        return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--members", type=int, default=200)
    parser.add_argument("--list", action="store_true", help="prints each false conflict")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        past, new, committee, model, out = (
            Path(scratch, name) for name in ("past.csv", "new.csv", "pc.csv", "model", "round")
        )
        conference = Conference(tables_of(args.bin, args.files, Path(scratch, "whole")), args.members)
        conference.write_papers(past, conference.past)
        conference.write_papers(new, conference.new)
        conference.write_committee(committee, tables_of(args.bin, [past], model))
        flags = [f"--papers={new}", f"--reviewers={committee}", f"--out={out}", "--per-paper=1"]
        subprocess.run([args.bin / "carl_assign", model, *flags], check=True, stdout=subprocess.DEVNULL)
        numbers = {
            row[key]: number for number, row in enumerate(read(committee)) for key in ("name", "email")
        }
        found = {(row["paper"], numbers[row["reviewer"]]): row for row in read(out / "conflicts.csv")}
    truth = conference.true_conflicts()
    false = [row for pair, row in found.items() if pair not in truth]
    for row in false if args.list else []:
        print(*row.values(), sep="\t")
    pairs = len(conference.new) * len(conference.committee)
    print(f"{pairs} pairs, {len(truth)} true conflicts, {len(truth - found.keys())} missed")
    print(
        f"{len(false)} false ({len(false) / pairs:.2%} of the pairs):",
        dict(Counter(row["cause"] for row in false)),
    )


if __name__ == "__main__":
    main()
