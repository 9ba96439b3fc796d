"""Correcting and cleaning a model, and what may replace one."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from networks import GIVEN, SURNAMES, assert_same_network, shape
from support import SOURCE, assert_same_model, command, output, train, write_lines

import carl

pytestmark = pytest.mark.filterwarnings("ignore::carl.CarlWarning")

QUILL = {"name": "Zelda Quillfeather", "orcid": "0000-0002-1825-0097", "affiliations": ["Xanadu Institute"]}
EXTRA = [
    {"id": "q1", "title": "Graph layout of trees", "authors": [QUILL, "Bo Wu"], "year": 2020},
    {"id": "q2", "title": "Query plans for graphs", "authors": ["Quillfeather, Z.", "Bo Wu"], "year": 2021},
    {"id": "q3", "title": "Graph layout again", "authors": ["Ann Lone"], "year": 2021, "references": ["q1"]},
]


def files_with(text, folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return [path.name for path in paths if text.lower().encode() in path.read_bytes().lower()]


def vectors_by_node(model):
    return {
        f"{of}:{id_}": tuple(vector)
        for of in ("author", "paper", "venue")
        for id_, vector in zip(model.ids(of), model.vectors(of), strict=True)
    }


def test_a_correction_is_applied_whole_and_moves_only_its_own_vectors(model):
    model.extend(EXTRA).save("model")
    before = vectors_by_node(model)
    fixed = {"id": "q3", "title": "Protein folding", "authors": ["Cy Other"], "year": 2019}
    said = output("carl_edit", "model", "--replace", write_lines("fixed.jsonl", [fixed]))
    assert "author:Ann Lone, row" in said
    assert "still reflect" in said
    assert_same_model(model.edit(fixed), "model")

    edges = [(edge["from"], edge["to"], edge["time"]) for edge in model.table("edges")]
    assert [edge for edge in edges if "q3" in edge] == [("Cy Other", "q3", 2019)]
    assert model.search(text="protein folding", k=1)[0]["id"] == "q3"
    changed = {node for node, _ in before.items() ^ vectors_by_node(model).items()}
    assert changed == {"paper:q3", "author:Ann Lone", "author:Cy Other"}
    assert files_with("layout again", "model") == []


def test_a_removed_person_is_in_no_file_but_for_the_places_that_are_listed(papers):
    aliases = [{"alias": "Quillfeather, Z.", "id": "Zelda Quillfeather"}]
    train(papers + EXTRA, aliases=aliases, out="model")
    shutil.copytree("model", "cited")
    assert "records.bin" in files_with("Xanadu", "model")
    assert "No text or reference" in output("carl_edit", "model", "--remove", "author:Zelda Quillfeather")
    for trace in ("Quillfeather", "Zelda", "1825-0097", "Xanadu"):
        assert files_with(trace, "model") == []
    assert {"q1", "q2"} <= set(carl.load("model").ids("paper"))

    citing = {"id": "q4", "abstract": "We follow Z. Quillfeather.", "references": ["Quillfeather Z, 1999, X"]}
    notes = "\n".join(carl.load("cited").extend(citing).edit(remove="author:Zelda Quillfeather").notes)
    assert "the text of paper:q4" in notes
    assert "a reference of the record q4: Quillfeather Z, 1999, X" in notes


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "nothing to change"),
        (["--remove", "author:quillfeather"], "give 'author:Zelda Quillfeather'"),
        (["--remove", "paper:q1", "--remove", "paper:no-such-paper"], "no-such-paper"),
        (["--replace", "known.jsonl", "--remove", "paper:q1"], "cannot be both replaced and removed"),
        (["--replace", "unknown.jsonl"], "unknown.jsonl:1: the model has no paper 'other'"),
    ],
)
def test_a_refused_edit_changes_nothing(model, flags, message):
    model.extend(EXTRA).save("model")
    write_lines("known.jsonl", EXTRA[:1])
    write_lines("unknown.jsonl", [{"id": "other", "title": "Not in the model"}])
    done = command("carl_edit", "model", *flags)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert_same_model(model, "model")


def test_a_joined_node_keeps_its_row_and_its_id_until_it_is_parted(model):
    apart = [
        {"id": "j1", "title": "Graph layout", "authors": ["Ottoline Zed", "Bo Wu"]},
        {"id": "j2", "title": "Query plans", "authors": ["O. Zed"]},
    ]
    ids = list(model.extend(apart).ids("author"))
    model.extend({"id": "j2", "title": "Query plans", "authors": ["Ottoline Zed"]}).save("model")
    assert "  author:O. Zed is now author:Ottoline Zed" in model.notes
    assert list(model.ids("author")) == ids
    listed = Path("model/alias_rows.tsv").read_text().splitlines()
    assert listed[1:] == [f"author\t{ids.index('O. Zed')}\tO. Zed\tauthor:Ottoline Zed"]
    found = [row["id"] for row in model.search(node="author:O. Zed", type="author", k=len(ids))]
    assert "Bo Wu" in found
    assert not {"O. Zed", "Ottoline Zed"} & set(found)

    model.edit(aliases=[{"alias": "O. Zed", "id": "O. Zed", "type": "author"}])
    assert list(model.ids("author")) == ids
    assert [node for node in model.table("nodes") if node["alias_of"]] == []


def test_known_papers_with_initials_invent_nobody(papers):
    def with_authors(paper, spelling):
        numbers = [int(name.split()[1]) for name in paper["authors"]]
        return paper | {
            "authors": [spelling(GIVEN[number % 8], SURNAMES[number % 6]) for number in set(numbers)]
        }

    model = train([with_authors(paper, lambda given, surname: f"{given} {surname}") for paper in papers])
    authors = list(model.ids("author"))
    model.extend(
        [with_authors(paper, lambda given, surname: f"{surname}, {given[0]}.") for paper in papers[:99]]
    )
    assert list(model.ids("author")) == authors


def test_openalex_ids_find_a_models_nodes_in_either_form(model):
    link = "https://openalex.org/"
    model.extend({"id": "W1000001", "title": "Graph", "authors": [{"id": "A5000001", "name": "Ann Lone"}]})
    model.extend({"id": "old", "title": "Trees", "authors": [{"id": "A5000002", "name": "Bo Bare"}]})
    authors = [{"id": link + "A5000001", "name": "Ann Lone"}, {"id": link + "A5000002", "name": "Bo Bare"}]
    model.extend({"id": link + "W1000002", "title": "Maps", "authors": authors, "references": ["W1000009"]})
    assert list(model.ids("author")[-2:]) == [link + "A5000001", "A5000002"]


def test_an_id_with_another_persons_name_is_refused(model):
    def paper(number, name):
        return {"id": f"n{number}", "title": "Graph layout", "authors": [{"id": "7", "name": name}]}

    model.extend(paper(1, "Jane Roe")).extend(paper(2, "ROE, J."))
    with pytest.raises(carl.InputError, match="'7' is that of 'Jane Roe' too"):
        model.extend(paper(3, "Bo Wu"))


def test_filters_are_inherited_but_not_by_queries(papers):
    model = train(papers, {"data.min_venue_papers": 3, "data.require_abstract": True, "data.before": 2100})
    rare = [
        {"id": f"r{number}", "title": f"Graph {number}", "abstract": "Layout.", "venue": "Rare", "year": 2200}
        for number in range(3)
    ]
    assert model.infer(rare[0] | {"abstract": None})["paper"].ids == ["r0"]
    model.extend([*rare[:2], rare[2] | {"abstract": None}])
    assert "r0" not in model.ids("paper")
    assert "data.min_venue_papers" in "".join(model.notes)
    assert "data.require_abstract" in "".join(model.notes)
    assert list(model.extend(rare[2]).ids("paper")[-3:]) == ["r0", "r1", "r2"]


def test_records_that_wait_are_guarded_and_can_be_removed(papers):
    settings = {"data.min_venue_papers": 2}
    waiting = [
        {"id": f"w{number}", "title": "Graph", "venue": f"Rare {number}", "authors": [f"Writer {number}"]}
        for number in range(50)
    ]
    train(papers, settings).extend(waiting).save("model")
    with pytest.raises(carl.InputError, match="would lose 50 of its 350 papers"):
        train(papers, settings, out="model")
    output("carl_edit", "model", "--remove", "author:Writer 48", "--remove", "paper:w49")
    assert files_with("Writer 47", "model") == ["records.bin"]
    assert files_with("Writer 48", "model") + files_with("Rare 49", "model") == []


def test_an_edit_tells_of_new_ids_lost_edges_keys_and_other_files(model):
    editorials = [{"title": "Editorial", "year": 2020, "authors": [name]} for name in ("Bo Wu", QUILL)]
    model.extend([*editorials, {"id": "quillfeather2008", "title": "Graph"}]).save("model")
    Path("model/map.html").write_text(QUILL["name"])
    done = command("carl_edit", "model", "--remove", "author:Zelda Quillfeather")
    assert "paper:editorial-2020-zelda-quillfeather is now" in done.stdout
    assert "and loses 1 edge" in done.stdout
    assert "the id or name of paper:quillfeather2008" in done.stdout
    assert "may still hold what was removed: map.html" in done.stderr


def test_a_model_that_has_lost_a_whole_relation_trains_further(papers):
    model = train([paper | {"venue": f"Venue {number // 5}"} for number, paper in enumerate(papers)])
    model.edit(remove=[f"venue:{venue}" for venue in model.ids("venue")])
    assert len(carl.train(start=model, settings={"train.max_steps": 2}).ids("venue")) == 0


def test_tables_hold_the_records_as_read_but_no_address(model):
    author = {"name": "Ann Lone <ann@example.org>", "affiliations": ["Xanadu Institute, ann@example.org"]}
    record = {
        "id": "t",
        "title": "=Graph",
        "authors": [author],
        "keywords": ["k1"],
        "references": ["nowhere"],
    }
    model.extend(record).save("model")
    assert files_with("example.org", "model") == []
    last = {name: model.table(name)[-1] for name in ("records", "authorships", "references")}
    assert (last["records"]["title"], last["records"]["keywords"]) == ("=Graph", ["k1"])
    assert (last["authorships"]["name"], last["authorships"]["affiliations"]) == (
        "Ann Lone",
        ["Xanadu Institute"],
    )
    assert (last["references"]["reference"], last["references"]["cited_paper"]) == ("nowhere", None)

    output("carl_export", "model", "--tables", "tables")
    for name in ("nodes", "edges", "records", "authorships", "references"):
        with Path(f"tables/{name}.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        frame = model.table(name).to_pandas()
        assert (len(rows), list(rows[0])) == (len(frame), list(frame.columns))
    assert "'=Graph" in Path("tables/records.csv").read_text()


@pytest.mark.parametrize("folder", ["format_1/model", "format_2", "format_3", "format_4", "format_5"])
def test_the_records_of_an_older_model_give_exactly_its_network(folder):
    old = carl.load(SOURCE / "test/core/store" / folder)
    before = {name: list(old.table(name)) for name in ("nodes", "edges")}
    vectors = vectors_by_node(old)
    old.edit(aliases=[{"alias": "Nobody", "id": "No one"}]).save("upgraded")
    assert Path("upgraded/state/records.bin").exists()
    upgraded = carl.load("upgraded").edit(aliases=[{"alias": "Nobody", "id": "No one"}])
    assert {name: list(upgraded.table(name)) for name in before} == before
    assert vectors_by_node(upgraded) == vectors


def test_a_save_does_not_undo_another_run(model):
    model.save("model")
    loaded = carl.load("model")
    output("carl_edit", "model", "--remove", "paper:synthetic-5")
    edited = shape(carl.load("model"))
    with pytest.raises(carl.InputError, match="another run has written"):
        loaded.extend(EXTRA).save("model")
    assert shape(carl.load("model")) == edited
    loaded.save("model", force=True)
    loaded.edit(remove="paper:q1").save("model")
    assert_same_network(carl.load("model"), loaded)


def test_a_model_is_not_replaced_by_one_that_lacks_a_tenth_of_it(model, papers):
    model.save("model")
    with pytest.raises(carl.InputError, match="would lose 40 of its 300 papers"):
        train(papers[:260], out="model")
    with pytest.raises(carl.InputError, match="would lose 40 of its 300 papers"):
        train(papers[:260]).save("model")
    assert len(train(papers[:280], out="model").ids("paper")) == 280


def test_paths_may_start_in_the_home_folder(model, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    model.save("~/model")
    model.export(tables="~/tables")
    np.testing.assert_array_equal(carl.load(Path("~/model")).vectors("paper"), model.vectors("paper"))
    assert [path.name for path in Path().iterdir()] == ["home"]
