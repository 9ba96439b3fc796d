import csv
import io
import pathlib
import sys

import pytest

import carl
from carl._watcher import Watcher


def test_topics_cover_the_papers_and_can_be_named(model):
    topics = model.topics()
    assert sum(row["members"] for row in topics if row["parent"] is None) == len(topics.members) == 300
    assert sum(row["members"] for row in topics.years if row["topic"] == "all") == 300
    assert {row["kind"] for row in topics.leaders} >= {"paper", "author", "venue"}
    model.edit(topic_names={"1": "First"})
    assert model.topics()[0]["label"] == "First"
    assert {row["label"] for row in model.map().points if row["cluster"] == 0} == {"First"}
    model.export(topics="report")
    assert pathlib.Path("report/report.html").read_text() == model.topics().html


def test_a_search_takes_a_node_a_text_and_filters_together(model, papers):
    node = f"paper:{papers[0]['id']}"
    hits = model.search(papers[1]["title"], node=node, topic=1, abstracts=True)
    assert len(hits) == 10
    assert all(row["topic"].startswith("1.") and row["abstract"] for row in hits)
    assert "authors" in repr(hits).splitlines()[0]
    assert [row["node"] for row in csv.DictReader(io.StringIO(hits.to_csv()))] == [
        row["node"] for row in hits
    ]
    assert (
        model.bibliography(hits).count("ER  - ")
        == model.bibliography(hits, "bibtex").count("@article{")
        == 10
    )
    with pytest.raises(carl.InputError, match="no affiliations"):
        model.search(node=node, institution="Oslo")


def test_a_text_off_the_subjects_says_so_first(model, papers):
    assert model.search(papers[1]["title"]).fits
    word = max(papers[1]["abstract"].split(), key=len)
    hits = model.search(f"sourdough brioche baguette croissant focaccia pretzel {word}")
    assert not hits.fits
    assert "seems to be about this" in repr(hits).splitlines()[0]


def test_a_notebook_gets_no_progress_on_standard_error(monkeypatch, capsys):
    cell = type("OutStream", (io.StringIO,), {"__module__": "ipykernel.iostream"})()
    monkeypatch.setattr(sys, "stdout", cell)
    with Watcher(True) as watcher:
        watcher._shown_at -= 1
        watcher.progress("training", 0.5, "")
    assert "training" in cell.getvalue()
    assert not capsys.readouterr().err
