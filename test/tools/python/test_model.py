"""Each method gives what its command gives."""

import csv
import gc
import io
import json
import logging
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import QUICK, assert_same_model, command, output, train, write_lines

import carl

TEXT = "galaxy redshift with a radio telescope"


def assert_rows_are(rows, printed):
    hits = [
        (reply["query"], hit) for reply in map(json.loads, printed.splitlines()) for hit in reply["results"]
    ]
    assert len(rows) == len(hits) > 0
    for row, (query, hit) in zip(rows, hits, strict=True):
        reason = hit.pop("reason")
        assert row["query"] == query
        assert {key: row[key] for key in hit} == hit | {
            key: pytest.approx(hit[key], abs=1e-6) for key in ("score", "cosine")
        }
        assert row["words"] == reason["words"]
        assert [row[part] for part in ("closest", "shared")] == [
            [one["node"] for one in reason[part]] for part in ("closest", "shared")
        ]


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [
        ({"text": TEXT}, ["--text", TEXT]),
        (
            {"text": TEXT, "type": "author", "k": 4, "min_links": 3},
            ["--text", TEXT, "--type=author", "-k4", "--min-links=3"],
        ),
        (
            {"text": TEXT, "since": 2008, "before": "2012-01-01"},
            ["--text", TEXT, "--since=2008", "--before=2012"],
        ),
        ({"node": "author:author 3", "exclude_linked": True}, ["--node=author:author 3", "--exclude-linked"]),
        (
            {
                "node": ["paper:synthetic-1", "paper:synthetic-2"],
                "unlike": "paper:synthetic-3",
                "rank": "cosine",
            },
            [
                "--node=paper:synthetic-1",
                "--node=paper:synthetic-2",
                "--unlike=paper:synthetic-3",
                "--rank=cosine",
            ],
        ),
    ],
)
def test_search(arguments, flags, model, folder):
    assert_rows_are(model.search(**arguments, details=True), output("carl_search", folder, "--json", *flags))


def test_a_reason_is_the_commands_line(model, folder):
    printed = output("carl_search", folder, "--node=author:Author 3", "--details").splitlines()
    assert [row["reason"] for row in model.search(node="author:Author 3")] == [
        line.split("\t")[-1] for line in printed
    ]


def test_search_for_each_record(model, folder, later):
    flags = ["--papers", write_lines("new.jsonl", later), "--type=author", "--exclude-linked", "--json"]
    rows = model.search(papers=pd.DataFrame(later), type="author", exclude_linked=True, details=True)
    assert_rows_are(rows, output("carl_search", folder, *flags))
    assert any("left out" in note for note in rows.notes)

    with pytest.raises(carl.InputError, match="no author was read"):
        model.search(papers={"title": TEXT}, type="author", exclude_linked=True)
    with pytest.warns(carl.CarlWarning, match="paper:b has no word"):
        rows = model.search(papers=[{"id": "a", "title": TEXT}, {"id": "b", "title": "xyzzy"}], k=2)
    assert [row["query"] for row in rows] == ["paper:a"] * 2


def test_search_among_and_by_vector(model):
    with pytest.warns(carl.CarlWarning, match="Nobody") as caught:
        rows = model.search(TEXT, type="author", among=pd.Series(["Author 4", "Author 9", "Nobody"]))
    assert {row["id"] for row in rows} == {"Author 4", "Author 9"}
    assert caught[0].filename == __file__

    vectors = model.vectors("paper")
    cosines = vectors @ vectors[7] / np.linalg.norm(vectors, axis=1)
    rows = model.search(vector=vectors[7], type="paper", k=5)
    assert [row["id"] for row in rows] == list(model.ids("paper")[np.argsort(-cosines)[:5]])


def test_rows_convert_and_keep_text_as_text(model):
    model.extend({"id": "x", "title": "<script>galaxy</script> \x1b[2J", "authors": ["Author 1"]})
    rows = model.search("script galaxy", among=["x", "synthetic-1"])
    assert (
        rows.to_pandas()["id"].tolist()
        == rows.to_polars()["id"].to_list()
        == rows.to_arrow()["id"].to_pylist()
        == ["x", "synthetic-1"]
    )
    assert "&lt;script&gt;" in rows._repr_html_()
    assert "<script>" not in rows._repr_html_() + model.map()._repr_html_()
    assert "<script>galaxy" in repr(rows)
    assert "\x1b" not in repr(rows)
    assert {"score", "reason"} < set(model.search(TEXT, min_links=10**6).to_pandas().columns)


def test_score_pairs(model, folder):
    frame = pd.DataFrame({"paper": ["synthetic-5", "synthetic-2"], "Author": ["Author 3", "Author 8"]})
    frame.to_csv("pairs.csv", index=False)
    printed = [
        json.loads(line) for line in output("carl_search", folder, "--pairs=pairs.csv", "--json").splitlines()
    ]
    keyed = frame.assign(Author="author:" + frame.Author).to_dict("records")
    for pairs in (frame, keyed, [(hit["query"], hit["node"]) for hit in printed]):
        found = [(row["query"], row["node"], row["score"]) for row in model.score_pairs(pairs)]
        assert found == [
            (hit["query"], hit["node"], pytest.approx(hit["score"], abs=1e-6)) for hit in printed
        ]


def test_vectors_are_the_models_own_and_outlive_it(folder, later):
    model = carl.load(folder)
    vectors = model.vectors("paper")
    assert np.shares_memory(vectors, model.vectors("paper"))
    assert model.ids("paper") is model.ids("paper")
    assert not vectors.flags.writeable
    assert list(model.ids("paper")) == (folder / "paper.ids").read_text().splitlines()
    np.testing.assert_array_equal(model.vector("paper:synthetic-4"), vectors[4])

    model.extend(later)
    assert len(model.ids("paper")) == len(model.vectors("paper")) == len(vectors) + len(later)
    del model
    gc.collect()
    np.testing.assert_array_equal(vectors, np.load(folder / "paper.npy"))


def test_embed(model, folder):
    printed = np.array(output("carl_infer", folder, "--text", TEXT).split("\t")[2:], np.float32)
    np.testing.assert_array_equal(model.embed(TEXT), printed)
    with pytest.warns(carl.CarlWarning, match="2 of the 4 texts"):
        rows = model.embed(pl.Series(["query plans", None, TEXT, "xyzzy"]))
    np.testing.assert_allclose(
        rows, [model.embed("query plans"), 0 * printed, printed, 0 * printed], atol=1e-6
    )
    assert model.embed([]).shape == (0, model.dimensions)
    with pytest.raises(TypeError, match="infer"):
        model.embed(pd.DataFrame({"title": [TEXT]}))


def test_infer_and_extend(model, folder, later):
    output("carl_infer", folder, "--papers", write_lines("new.jsonl", later), "--out=new", "--extend=larger")
    found = model.infer(pa.Table.from_pylist(later))
    for of in ("paper", "author"):
        assert found[of].ids == Path(f"new/{of}.ids").read_text().splitlines()
        np.testing.assert_allclose(found[of].vectors, np.load(f"new/{of}.npy"), atol=1e-6)
    with pytest.raises(carl.InputError, match="needs another"):
        model.extend(
            {
                "id": "synthetic-1",
                "title": "Quite another subject altogether",
                "authors": ["Ada"],
                "year": 2020,
            }
        )
    assert_same_model(model, folder)
    assert_same_model(model.extend(pd.DataFrame(later)), "larger")


def test_training_goes_on_from_a_model_or_its_folder(model, folder, later):
    new = write_lines("new.jsonl", later)
    output("carl_train", "--from", folder, "--papers", new, "--out=further", "--set=train.max_steps=20")
    for start in (model, folder):
        assert_same_model(carl.train(later, start=start, settings={"train.max_steps": 20}), "further")
    assert_same_model(model, folder)
    with pytest.raises(carl.InputError, match="cannot change"):
        carl.train(later, start=model, settings={"model.dim": 6})


def test_saving_loses_no_added_node(papers, later):
    train(papers).save("model")
    first, second = carl.load("model"), carl.load("model")
    first.extend(later[:1]).save("model")
    first.extend(later[1:2]).save("model")
    for other in (second.extend(later[2:]), train(papers)):
        with pytest.raises(carl.InputError, match="--force"):
            other.save("model")
    assert len(carl.load("model").ids("paper")) == len(papers) + 2
    second.save("model", force=True)

    Path("notes").mkdir()
    Path("notes/mine.txt").touch()
    with pytest.raises(carl.InputError):
        first.save("notes", force=True)


def test_assign(model, folder, later):
    committee = [f"Author {number}" for number in range(10, 40)]
    Path("pc.txt").write_text("\n".join(committee))
    best = model.assign(later, committee, per_paper=2)[0]
    declared = pd.DataFrame({"paper": [best["paper"]], "reviewer": [best["reviewer"]]})
    declared.to_csv("declared.csv", index=False)
    flags = [
        "--papers",
        write_lines("new.jsonl", later),
        "--reviewers=pc.txt",
        "--conflicts=declared.csv",
        "--per-paper=2",
    ]
    output("carl_assign", folder, *flags, "--out=theirs")

    for reviewers in (
        committee,
        pd.DataFrame({"pc": committee}),
        {"name": committee, "size": committee},
        "pc.txt",
    ):
        reviews = model.assign(pl.DataFrame(later), reviewers, per_paper=2, conflicts=declared, out="ours")
        for name in ("assignment.csv", "scores.csv", "conflicts.csv"):
            ours = Path("ours", name).read_text().replace("<conflicts>", "declared.csv")
            assert ours == Path("theirs", name).read_text()
    written = list(csv.DictReader(io.StringIO(Path("theirs/assignment.csv").read_text())))
    assert list(reviews) == [row | {"score": pytest.approx(float(row["score"]), abs=1e-6)} for row in written]
    assert (
        reviews.scores[reviews.papers.index(best["paper"]), reviews.reviewers.index(best["reviewer"])]
        == -np.inf
    )
    assert (best["reviewer"], "declared") in [(row["reviewer"], row["cause"]) for row in reviews.conflicts]

    refusal = (reviews[0]["paper"], reviews[0]["reviewer"])
    for keep in (reviews, pd.DataFrame(list(reviews)), "ours/assignment.csv"):
        second = model.assign(later, committee, per_paper=2, conflicts=[refusal], keep=keep)
        changed = [(row["paper"], row["change"]) for row in second.changes if row["change"] != "kept"]
        assert changed == [(refusal[0], "added"), (refusal[0], "removed")]


def test_map_and_export(model, folder):
    output("carl_export", folder, "--map=theirs.html", "--word2vec=theirs.txt", "--type=paper")
    atlas = model.map("paper")
    atlas.save("ours.html")
    model.export(word2vec="ours.txt", types="paper")
    for kind in ("html", "txt"):
        assert Path(f"ours.{kind}").read_bytes() == Path(f"theirs.{kind}").read_bytes()
    assert atlas.points.to_dict()["id"] == list(model.ids("paper"))


def test_evaluate(model, papers, folder):
    with pytest.raises(carl.InputError, match="saw the test years"):
        model.evaluate(papers, split=2013)
    past = train(papers, {"data.before": 2013}, out="past")
    found = past.evaluate(pd.DataFrame(papers), split=2013)
    printed = json.loads(
        output(
            "carl_eval",
            "score",
            "past",
            "--papers",
            folder.with_name("papers.jsonl"),
            "--split=2013",
            "--json",
        )
    )
    assert (found.details["entries"], found.details["lists"]) == (printed["entries"], printed["lists"])
    scores = {row["measure"]: row.get("vectors") for row in found}
    assert printed["entries"][0]["scores"].items() <= scores.items()

    compared = carl.compare(papers, split=2013, methods=["fast", "popularity"], seeds=1, settings=QUICK)
    assert (
        printed["entries"][0]["scores"].items()
        <= {row["measure"]: row.get("fast") for row in compared}.items()
    )
    swept = carl.compare(
        papers, split=2013, preset="fast", vary={"model.dim": [8, 12]}, seeds=1, tasks="venue", settings=QUICK
    )
    assert {"model.dim=8", "model.dim=12"} < set(swept.to_dict())


def test_evaluate_classes(model, papers, folder):
    labels = pd.DataFrame(papers).dropna(subset="venue")[["id", "venue"]]
    labels.to_csv("labels.csv", index=False)
    printed = json.loads(
        output(
            "carl_eval", "classes", folder, "--labels=labels.csv", "--type=paper", "--column=venue", "--json"
        )
    )
    assert (
        model.evaluate_classes(labels, type="paper", column="venue").details["entries"] == printed["entries"]
    )


def test_evaluate_edges():
    random = np.random.default_rng(0)
    pairs = pd.DataFrame({"user": random.integers(0, 40, 600), "book": random.integers(0, 60, 600)})
    pairs = pairs.drop_duplicates().astype(str)
    known, test = pairs[100:], pairs[:100]
    model = train(edges={"likes": carl.Edges(known, "user", "book")}, out="model")
    test.to_csv("test.csv", index=False)
    printed = json.loads(output("carl_eval", "edges", "model", "--test=test.csv", "-k5", "--json"))
    assert model.evaluate_edges(test, k=5).details["entries"] == printed["entries"]

    recalls = []
    for user, books in test.groupby("user")["book"]:
        found = model.search(node=f"user:{user}", type="book", k=5, exclude_linked=True)
        recalls.append(books.isin([row["id"] for row in found]).mean())
    assert printed["entries"][0]["scores"]["likes_recall@5"] == pytest.approx(np.mean(recalls), abs=1e-4)


def test_errors_have_the_commands_messages(model, folder):
    for call, arguments in (
        (lambda: model.search("xyzzy"), ["carl_search", folder, "--text=xyzzy"]),
        (lambda: model.search(node="author:author"), ["carl_search", folder, "--node=author:author"]),
        (lambda: model.vectors("film"), ["carl_search", folder, "--text=galaxy", "--type=film"]),
        (lambda: carl.load("absent"), ["carl_search", "absent", "--text=galaxy"]),
        (lambda: carl.train("a", settings={"model.dims": 3}), ["carl_train", "--set=model.dims=3"]),
        (lambda: carl.train("absent.csv"), ["carl_train", "--papers=absent.csv", "--dry-run"]),
    ):
        with pytest.raises(carl.InputError) as caught:
            call()
        assert command(*arguments).stderr == f"{arguments[0]}: error: {caught.value}\n"
    with pytest.raises(carl.UnknownNode) as caught:
        model.search(node="author:author")
    assert caught.value.candidates[0]["node"].startswith("author:Author ")


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.search(),
        lambda model: model.search(TEXT, vector=np.ones(16), type="paper"),
        lambda model: model.search(TEXT, k=0),
        lambda model: model.search(TEXT, since="soon"),
        lambda model: model.search(node=[]),
        lambda model: model.search(vector=[1.0], type="paper"),
        lambda model: model.search(vector=np.full(16, np.nan), type="paper"),
        lambda model: model.search(new={"type": "paper", "title": "a"}),
        lambda model: model.extend(),
        lambda model: model.infer({"title": TEXT}, settings={"model.dim": 3}),
        lambda model: model.map(max_points=0),
        lambda model: model.assign({"title": TEXT}, ["Author 1"], per_paper=-1),
        lambda model: model.save(""),
        lambda model: carl.train("a", threads=-1),
        lambda model: carl.train("a", device="tpu"),
        lambda model: carl.train("a", resume=True),
        lambda model: carl.synthetic_papers(0),
    ],
)
def test_bad_arguments(call, model):
    with pytest.raises(carl.InputError):
        call(model)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.search(["a", "b"]), r"text must be str \| None, not list"),
        (lambda model: model.search(TEXT, k=2.0), "k must be int, not float"),
        (lambda model: model.search(TEXT, k=10**30), "k is too large"),
        (lambda model: model.embed("galaxy \ud800"), "surrogate"),
        (lambda model: model.infer(pd.Series(["a title"])), "not one column"),
        (lambda model: model.search(new=pd.DataFrame({"type": ["paper"]})), "`new` is a dict"),
        (lambda model: carl.train("a", threads=None), "threads must be int"),
    ],
)
def test_arguments_of_the_wrong_type(call, message, model):
    with pytest.raises(TypeError, match=message):
        call(model)


def test_rows_of_pandas_and_tuples(model, later):
    assert model.search(papers=pd.DataFrame(later).iloc[2]) == model.search(papers=later[2])
    committee = [f"Author {number}" for number in range(10, 40)]
    declared = model.assign(later, committee, conflicts=[(later[0]["id"], "Author 13")]).conflicts
    assert [row["reviewer"] for row in declared if row["cause"] == "declared"] == ["Author 13"]


def test_notes_are_log_records(papers, caplog, capfd):
    with caplog.at_level(logging.INFO, "carl"):
        model = train(papers)
        model.search(node="author:author 3")
    assert any(note.startswith("Read 300 records") for note in model.notes)
    assert caplog.messages == [*model.notes, "Taking 'author:author 3' for author:Author 3"]
    assert capfd.readouterr().out == ""
