"""What an assignment, the topics, a map and an evaluation give."""

import html
import json
import pathlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Path
from ._rows import Rows, table_of


class Assignment(Rows):
    """A row for each review, with its paper, reviewer, score, email, title and reason.

    `conflicts` has a row for each pair and cause that was ruled out. `scores` has a row for each of `papers`
    and a column for each of `reviewers`, with -inf for a conflict. `report` is the HTML of the chair's
    report. `changes` says of each pair whether it was kept, added or removed, and `unmatched` has the
    entries that had no effect.
    """

    _columns = ("paper", "reviewer", "score", "email", "title", "reason")
    _headline = ("title", "reviewer", "score", "reason")

    def __init__(self, found: "_native.ReviewAssignment", notes: Sequence[str]) -> None:
        reviews, conflicts, papers, reviewers, scores, summary, report, changes, unmatched = found
        self._fill(reviews)
        self.notes = [*notes, *summary]
        self.conflicts = table_of(("paper", "reviewer", "cause", "detail"), conflicts)
        self.changes = table_of(("paper", "reviewer", "email", "change", "cause"), changes)
        self.unmatched = table_of(("file", "line", "entry", "cause"), unmatched)
        self.papers: list[str] = papers
        self.reviewers: list[str] = reviewers
        self.scores: NDArray[np.float32] = scores
        self.report: str = report


class Topics(Rows):
    """A row for each topic and subtopic, with its id, label, colour, size and trend.

    `years` has each topic's members by year, `leaders` its key papers, people, venues and so on, and
    `members` the topic of each paper. `html` is the report with charts, which needs no network.
    """

    _headline = ("topic", "label", "members", "trend")

    def __init__(self, found: "_native.TopicReport") -> None:
        (self._columns, rows), years, leaders, members, page = found
        self._fill(rows)
        self.years = table_of(*years)
        self.leaders = table_of(*leaders)
        self.members = table_of(*members)
        self.html: str = page

    def save(self, path: Path) -> None:
        """Writes the report, to open in a browser."""
        pathlib.Path(path).expanduser().write_text(self.html, encoding="utf-8")


class Map:
    """A map of a model's nodes. As the last value of a notebook's cell, it shows there.

    `html` is the whole page, which needs no network. `points` has each node's type, id, name, x, y, cluster
    and label. The cluster is the id of its topic, less 1, and the label is that topic's.
    """

    def __init__(self, found: "_native.MapPage") -> None:
        page, summary, points, clusters = found
        labels = [", ".join(terms) for terms in clusters]
        columns = ("type", "id", "name", "x", "y", "cluster", "label")
        self.html: str = page
        self.points = table_of(columns, ((*point, labels[point[-1]]) for point in points))
        self.points.notes = summary

    def save(self, path: Path) -> None:
        """Writes the page, to open in a browser."""
        pathlib.Path(path).expanduser().write_text(self.html, encoding="utf-8")

    def __repr__(self) -> str:
        return f"<carl.Map of {self.points.notes[0]}>"

    def _repr_html_(self) -> str:
        frame = 'title="Map" sandbox="allow-scripts" style="width:100%;height:680px;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


class Evaluation(Rows):
    """A row for each measure, with its number of questions, and a column for each method.

    It prints as `carl_eval` does. `details` holds all that the command's JSON does, such as each seed's
    scores.
    """

    def __init__(self, sheet: tuple[str, str]) -> None:
        self._table = sheet[0]
        self.details: dict[str, Any] = json.loads(sheet[1])
        rows = [
            {"measure": measure, "questions": count}
            | {_heading(entry): entry["scores"][measure] for entry in part["entries"]}
            for part in (self.details["lists"] or {}, self.details)
            for measure, count in part.get("questions", {}).items()
        ]
        super().__init__(rows)
        self.notes = self.details["notes"]

    def __repr__(self) -> str:
        return self._table


def _heading(entry: dict[str, Any]) -> str:
    return f"{entry['key']}={entry['label']}" if entry["key"] else str(entry["label"])
