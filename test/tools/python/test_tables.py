"""A table in memory gives the model that the same data gives in a file."""

import datetime
import random
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import QUICK_FLAGS, assert_same_model, output, real_data, train, write_lines

import carl


def through_parquet(records):
    pq.write_table(pa.Table.from_pylist(records), "papers.parquet")
    return "papers.parquet"


FORMS = {
    "records": list,
    "columns": lambda records: pd.DataFrame(records).to_dict("list"),
    "pandas": pd.DataFrame,
    "pandas with an index": lambda records: pd.DataFrame(records).set_index("id"),
    "pandas with dates": lambda records: pd.DataFrame(records).assign(
        year=lambda it: pd.to_datetime(it.year.astype(str), format="%Y")
    ),
    "pandas from Parquet": lambda records: pd.read_parquet(through_parquet(records)),
    "pandas on Arrow": lambda records: pd.read_parquet(through_parquet(records), dtype_backend="pyarrow"),
    "Polars": pl.DataFrame,
    "lazy Polars": lambda records: pl.scan_parquet(through_parquet(records)),
    "Arrow": pa.Table.from_pylist,
    "an Arrow stream": lambda records: pa.Table.from_pylist(records).to_reader(50),
    "two tables": lambda records: [pl.DataFrame(records[:100]), write_lines("rest.jsonl", records[100:])],
}


@pytest.mark.parametrize("form", FORMS)
def test_papers_in_any_form(form, papers, folder):
    names = dict.fromkeys(name for paper in papers for name in paper)
    assert_same_model(train(FORMS[form]([names | paper for paper in papers])), folder)


def test_the_command_gives_that_model_too(folder):
    output("carl_train", "--papers", folder.with_name("papers.jsonl"), "--out", "model", *QUICK_FLAGS)
    assert_same_model(carl.load("model"), folder)


@pytest.mark.parametrize("seed", range(4))
def test_a_csv_with_awkward_cells(seed, papers):
    chance = random.Random(seed)
    marks = [
        '"',
        '""',
        ",",
        ";",
        "\t",
        "|",
        "\n",
        "\r\n",
        "\\",
        "é",
        "中",
        "{",
        "\n@article{x,",
        "\nTY  - JOUR\n",
    ]
    frame = pd.DataFrame(papers[:80])
    frame["id"] = range(100, 180)
    frame["abstract"] = [text.replace(" ", f" {chance.choice(marks)} ", 3) for text in frame.abstract]
    frame["authors"] = frame.authors.str.join("; ")
    frame["references"] = [chance.choice([np.nan, chance.randrange(100, 180)]) for _ in frame.id]
    frame["year"] = frame.year.where(frame.id % 7 > 0)
    frame.to_csv("papers.csv", index=False)
    train("papers.csv", out="model")
    for table in (frame, pd.read_csv("papers.csv"), pl.read_csv("papers.csv")):
        assert_same_model(train(table), "model")


def test_authors_as_structs():
    records = [
        {
            "id": f"p{i}",
            "title": f"title {i} on walks",
            "authors": [{"id": f"a{i % 4}", "name": f"Name {i % 4}"}, {"name": "Bo Wu"}],
        }
        for i in range(12)
    ]
    train(write_lines("papers.jsonl", records), out="model")
    assert_same_model(train(pa.Table.from_pylist(records)), "model")


@pytest.mark.parametrize("form", ["flattened", "map", "map through pandas"])
def test_openalex_records(form, papers):
    def record(paper):
        places = {}
        for place, word in enumerate(paper["abstract"].split()):
            places.setdefault(word, []).append(place)
        source = {"id": paper["venue"][-1], "display_name": paper["venue"]} if "venue" in paper else None
        return {
            "id": paper["id"],
            "title": paper["title"],
            "publication_year": paper["year"],
            "authorships": [{"author": {"id": name, "display_name": name}} for name in paper["authors"]],
            "primary_location": source and {"source": source},
            "abstract_inverted_index": places,
        }

    records = [record(paper) for paper in papers[:60]]
    train(write_lines("works.jsonl", records), out="model")
    index = pa.array(
        [each["abstract_inverted_index"] for each in records], pa.map_(pa.string(), pa.list_(pa.int64()))
    )
    table = pa.Table.from_pylist(records).set_column(5, "abstract_inverted_index", index)
    forms = {"flattened": pd.json_normalize(records), "map": table, "map through pandas": table.to_pandas()}
    assert_same_model(train(forms[form]), "model")


def test_vis_from_a_frame():
    file = real_data("vis/papers.jsonl.gz")
    train(file, out="model")
    assert_same_model(train(pd.read_json(file, lines=True)), "model")


@pytest.fixture
def films(papers):
    return pd.DataFrame(
        {
            "id": range(100),
            "Title": [paper["title"] for paper in papers[:100]],
            "plot": [paper["abstract"] for paper in papers[:100]],
            "day": [datetime.date(2000 + i // 10, 1 + i % 12, 5) for i in range(100)],
            "cast": [paper["authors"] if i % 9 else [] for i, paper in enumerate(papers[:100])],
            "sequel": [i + 1 if i % 3 == 0 and i < 99 else None for i in range(100)],
            "poster": [b"\xff"] * 100,
        }
    )


def film_tables(films):
    return {
        "nodes": {"film": carl.Nodes(films, name="title", text=["title", "plot"], time="day")},
        "edges": {
            "cast": carl.Edges(films, "film", "actor", columns=["id", "cast"]),
            "sequel": carl.Edges(films, "film", "film", columns=["id", "sequel"]),
        },
    }


def test_nodes_and_edges_with_lists_gaps_and_dates(films):
    films.drop(columns=["cast", "poster"]).astype({"sequel": "Int64"}).to_csv("films.csv", index=False)
    films.explode("cast")[["id", "cast"]].to_csv("cast.csv", index=False)
    Path("films.yaml").write_text("""data:
      nodes: {film: {file: films.csv, name: title, text: [title, plot], time: day}}
      edges:
        cast: {file: cast.csv, from: film, to: actor, columns: [id, cast]}
        sequel: {file: films.csv, from: film, to: film, columns: [id, sequel]}""")
    train(config="films.yaml", out="model")
    assert_same_model(train(**film_tables(films)), "model")
    mixed = film_tables(films)
    mixed["edges"]["cast"] = carl.Edges(Path("cast.csv"), "film", "actor", columns=["id", "cast"])
    assert_same_model(train(**mixed), "model")


def test_new_tables_are_read_with_the_columns_of_training(films):
    model = train(**film_tables(films))
    new = pd.DataFrame(
        {"id": [500], "title": ["Untitled"], "plot": ["galaxy redshift"], "cast": [["Author 1", "Ada"]]}
    )
    found = model.infer(nodes={"film": new}, edges={"cast": new})
    given = {
        "type": "film",
        "id": 500,
        "text": "Untitled\ngalaxy redshift",
        "edges": {"cast": ["Author 1", "Ada"]},
    }
    assert found["actor"].ids == ["Ada"]
    np.testing.assert_array_equal(found["film"].vectors, model.infer(new=given)["film"].vectors)
    with pytest.raises(carl.InputError, match="no single column 'plot'"):
        model.infer(nodes={"film": new.drop(columns="plot")})


def test_bare_tables_go_by_their_columns_names():
    nodes = {"id": ["a", "b", "c"], "Name": ["A", "B", "C"], "text": ["red fox", "red hen", "blue hen"]}
    model = train(
        nodes={"book": nodes}, edges={"likes": [{"user": 1, "book": "a"}, {"user": 1, "book": "c"}]}
    )
    assert model.types == ["book", "user"]
    assert list(model.names("book")) == ["A", "B", "C"]
    assert model.search("fox")[0]["id"] == "a"


def test_numbered_columns_are_no_edge():
    frame = pd.DataFrame([(5, 6), (6, 7), (7, 5)])
    assert sorted(train(edges={"link": carl.Edges(frame, "node", "node")}).ids("node")) == ["5", "6", "7"]


def test_numbers_are_places_as_in_a_file():
    frame = pd.DataFrame([(9, "a", "x"), (9, "b", "x"), (9, "b", "y")], columns=["size", "film", "actor"])
    frame.to_csv("cast.csv", header=False, index=False)
    train(edges={"cast": carl.Edges("cast.csv", "film", "actor", columns=[2, 3])}, out="model")
    for table in (frame, list(frame.itertuples(index=False, name=None))):
        assert_same_model(train(edges={"cast": carl.Edges(table, "film", "actor", columns=[2, 3])}), "model")


def test_what_is_left_unused_gets_a_warning():
    books = {"id": ["a", "b"], "text": ["red fox", "red hen"]}
    with pytest.warns(carl.CarlWarning, match='"text" is not used'):
        train(nodes={"book": carl.Nodes(books)}, edges={"r": {"user": [1, 1], "book": ["a", "b"]}})
    with pytest.warns(carl.CarlWarning, match="no relation has an end of type book"):
        train(nodes={"book": books}, edges={"r": {"user": [1, 1], "book_id": ["a", "b"]}})


def test_aliases_in_memory(papers):
    model = train(papers, aliases={"alias": ["Author 1"], "id": ["Author 2"]})
    assert "Author 1" not in model.ids("author")
    model.save("model")
    assert "author" not in {
        of
        for of, found in carl.load("model").infer({"title": "galaxy", "authors": ["Author 1"]}).items()
        if found.ids
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"papers": {"title": ["a", "b\nc", "d"], "year": [2001, 2002, "soon"]}}, "<papers>, row 2: .*soon"),
        (
            {"papers": [{"title": "a", "authors": ["b"]}, {"title": "c", "authors": [1.5]}]},
            "<papers>, row 1: ",
        ),
        ({"papers": {"title": ["a", b"\xff"]}}, "<papers>, row 1: .*UTF-8"),
        ({"papers": {"colour": ["red"]}}, "<papers>: "),
        ({"papers": {"title": ["a"], "year": []}}, "differ in length"),
        ({"papers": pd.DataFrame([["a", "b"]], columns=["title", "title"])}, "two columns"),
        ({"papers": []}, "nothing to read"),
        ({"edges": {"r": {"year": [2001], "film": [1], "actor": [2]}}}, "give the types"),
        ({"edges": {"r": carl.Edges([(1, 2, 3)], "a", "b", columns=[1, 2])}}, "labels or places"),
        ({"edges": {"r": {"film": [1], "actor": [[{"name": "Ada"}]]}}}, "row 0: a name or an id"),
        ({"edges": {"r": {"from": [1], "to": [2]}}}, "give the types"),
        ({"edges": {"r": carl.Edges({"x": [1], "y": [2], "z": [3]}, "a", "b")}}, "name the two columns"),
        (
            {
                "nodes": {"a": {"id": [1, 2]}},
                "edges": {"r": carl.Edges({"x": [1, 2], "y": [[2, 2, 2], [1, 3]]}, "a", "a")},
            },
            "<r edges>, row 1: the a '3' has no row in <a nodes>",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::carl.CarlWarning")
def test_a_fault_names_its_table_and_row(arguments, message):
    with pytest.raises(carl.InputError, match=message):
        train(**arguments)
