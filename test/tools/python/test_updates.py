"""However records reach a model, its network is that of one training on all of them."""

import gzip
import os
import random
import re
from pathlib import Path

import numpy as np
import pytest
from networks import assert_same_network, batches_of, sentence, untidy_papers
from support import real_data, train

import carl

pytestmark = pytest.mark.filterwarnings("ignore::carl.CarlWarning")

RARE_SEEDS = [40, 72, 250, 337]  # these give a DOI that is corrected, "YANG LI", and homonyms with ORCIDs
SEEDS = [*range(int(os.environ.get("CARL_TEST_SEEDS", "24"))), *RARE_SEEDS]
BRIEF = {"train.max_steps": 2, "ranking.weights": "built-in", "words.epochs": 1}
FILTERS = [{}, {}, {"data.min_venue_papers": 5}, {"data.require_abstract": True}, {"data.exact_names": True}]


def trained(papers=None, settings=None, **arguments):
    return train(papers, BRIEF | (settings or {}), progress=False, **arguments)


def add(draw, model, **records):
    """By --extend or by --from, with a check that rows, ids and (for the first) vectors stay."""
    before = {of: (list(model.ids(of)), model.vectors(of)) for of in model.types}
    extends = draw.random() < 0.6
    if extends:
        model.extend(**records)
    else:
        model = carl.train(start=model, settings={"train.max_steps": 2}, progress=False, **records)
    for of, (ids, vectors) in before.items():
        assert list(model.ids(of)[: len(ids)]) == ids
        if extends and of != "reference":
            placed = vectors.any(axis=1)
            np.testing.assert_array_equal(model.vectors(of)[: len(ids)][placed], vectors[placed])
    model.save("model", force=True)
    return carl.load("model", progress=False)


def built_in_batches(draw, papers, settings=None):
    first, *later = batches_of(draw, papers, 6)
    model = trained(first, settings)
    for batch in later:
        model = add(draw, model, papers=batch)
    return model


@pytest.mark.parametrize("seed", SEEDS)
def test_batches_give_the_network_of_one_training(seed):
    draw = random.Random(seed)
    papers = untidy_papers(seed)
    settings = FILTERS[seed % len(FILTERS)]
    model = built_in_batches(draw, papers, settings)
    whole = trained(papers, settings)
    assert_same_network(model, whole)
    assert_same_network(model.extend(draw.sample(papers, 20)), whole)


def without(papers, model, paper):
    """Without the records of one of the model's papers. The model holds them in this order."""
    records = model.table("records")
    assert len(records) == len(papers)
    return [one for one, record in zip(papers, records, strict=True) if record["paper"] != paper]


@pytest.mark.parametrize("seed", SEEDS)
def test_edits_give_the_network_of_one_training(seed):
    draw = random.Random(seed)
    papers = untidy_papers(seed)
    model = trained(papers[:40]).extend(papers[40:])

    removed = draw.choice(model.table("records"))["paper"]
    papers = without(papers, model, removed)
    assert_same_network(model.edit(remove=f"paper:{removed}"), trained(papers))

    wrong = draw.choice([number for number, paper in enumerate(papers) if paper["id"]])
    correction = papers[wrong] | {"title": sentence(draw, 8), "authors": draw.choice(papers)["authors"]}
    papers = [*without(papers, model, model.table("records")[wrong]["paper"]), correction]
    assert_same_network(model.edit(correction), trained(papers))

    authorships = model.table("authorships")
    person = draw.choice([row["author"] for row in authorships if row["author"]])
    for row in reversed(authorships):
        if row["author"] == person:
            authors = list(papers[row["record"]]["authors"])
            del authors[row["position"] - 1]
            papers[row["record"]] = papers[row["record"]] | {"authors": authors}
    assert_same_network(model.edit(remove=f"author:{person}"), trained(papers))

    names = sorted({author["name"] for paper in papers for author in paper["authors"] if "id" not in author})
    aliases = [{"alias": name, "id": "one-person", "type": "author"} for name in draw.sample(names, 3)]
    assert_same_network(model.edit(aliases=aliases), trained(papers, aliases=aliases))


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_tables_in_batches_and_edited_give_the_network_of_one_training(seed):
    draw = random.Random(seed)
    films = [
        {"id": f"f{number}", "name": f"Film {number}", "text": sentence(draw, 9), "time": 1990 + number % 9}
        for number in range(45)
    ]
    casts = [
        {"film": film["id"], "actor": f"a{actor}", "weight": draw.randint(1, 3)}
        for film in films
        for actor in draw.sample(range(30), 3)
    ]

    def tables(films, casts):
        return {"nodes": {"film": films}, "edges": {"cast": casts}}

    first_films, *later_films = batches_of(draw, films, 4)
    first_casts = [cast for cast in casts if any(cast["film"] == film["id"] for film in first_films)]
    model = trained(**tables(first_films, first_casts))
    later_casts = batches_of(draw, [cast for cast in casts if cast not in first_casts], 4)
    steps = [{"nodes": {"film": batch}} for batch in later_films]
    steps += [{"edges": {"cast": batch}} for batch in later_casts]
    for step in draw.sample(steps, len(steps)):
        model = add(draw, model, **step)
    assert_same_network(model, trained(**tables(films, casts)))

    films[3] = films[3] | {"name": "Another name", "text": sentence(draw, 5), "time": 2020}
    casts[7] = casts[7] | {"weight": 9}
    model.edit(nodes={"film": [films[3]]}, edges={"cast": [casts[7]]}, remove="film:f44")
    assert_same_network(model, trained(**tables(films[:44], casts[:-3])))


def test_web_of_science_file_by_file():
    files = sorted(real_data("wos").glob("savedrecs-*"))
    draw = random.Random(1)
    first, *later = draw.sample(files, len(files))
    model = trained(first)
    for file in later:
        model = add(draw, model, papers=file)
    assert_same_network(model, trained(files))

    last = [f"paper:{record['paper']}" for record in trained(files[-1]).table("records")]
    assert_same_network(model.edit(remove=last).edit(files[0]), trained(files[:-1]))


def test_web_of_science_again_with_initials_parts_no_one():
    files = sorted(real_data("wos").glob("savedrecs-*"))
    model = trained(files)
    authors = list(model.ids("author"))
    text = gzip.decompress(files[3].read_bytes()).decode()
    Path("initials.txt").write_text(re.sub(r"\nAF .*(\n   .*)*", "", text))
    assert list(model.extend("initials.txt").ids("author")) == authors
