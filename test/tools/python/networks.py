"""Synthetic records as untidy as real exports are, and a way to compare networks whatever their ids."""

import random
from collections import Counter, defaultdict

WORDS = ["graph", "layout", "query", "plans", "sparse", "kernels", "walks", "protein", "folding", "tides"]
GIVEN = ["Jane", "John", "Jane A.", "Wei", "Bo", "José", "Li", "Yang"]
SURNAMES = ["Roe", "Wang", "Ruiz", "Li", "Yang", "Day"]
VENUES = [["Graph Letters", "GRAPH LETTERS"], ["Tides & Waves", "Tides and Waves"], ["Kernels"], ["Folds"]]


def sentence(draw, words):
    return " ".join(draw.choices(WORDS, k=words))


def spelling(draw, person):
    given, surname, number = person
    name = draw.choice([f"{given} {surname}", f"{surname}, {given}", f"{given[0]}. {surname}"])
    name = name.upper() if draw.random() < 0.1 else name
    ids = [{}, {}, {}, {"id": f"a{number}"}, {"orcid": f"0000-0002-0000-{number:04}"}]
    return {"name": name} | draw.choice(ids)


def reference(draw, work):
    in_words = f"{work['people'][0][1]}, J., {work['title']}. ({work['year']}) Some Journal"
    return draw.choice([work["id"], work["doi"], in_words, in_words.upper()])


def untidy_papers(seed, count=60):
    """Records with repeated papers, editorials, homonyms, initials, and references that have no record."""
    draw = random.Random(seed)
    people = [(draw.choice(GIVEN), draw.choice(SURNAMES), number) for number in range(30)]
    works = [
        {
            "id": f"p{number}",
            "doi": f"10.1000/{number}",
            "title": "Editorial" if draw.random() < 0.1 else sentence(draw, 7),
            "year": draw.randint(2001, 2004),
            "people": draw.sample(people, draw.randint(1, 4)),
            "venue": draw.choice(VENUES),
        }
        for number in range(count)
    ]
    described = works[: count * 3 // 4]
    return [
        {
            "id": draw.choice([work["id"], work["id"], None]),
            "doi": draw.choice([work["doi"], None]),
            "title": work["title"],
            "abstract": draw.choice([sentence(draw, 12), sentence(draw, 20), None]),
            "year": work["year"],
            "authors": [spelling(draw, person) for person in work["people"][: draw.choice([2, 4, 4])]],
            "venue": draw.choice(work["venue"]),
            "references": [reference(draw, cited) for cited in draw.sample(works, 3)],
        }
        for work in described + draw.choices(described, k=count // 3)
    ]


def shape(model):
    """Each node with its edges, where a node is told by what it holds, and not by its id or its row."""
    labels = {
        (node["type"], node["id"]): (
            node["type"],
            node["name"],
            node["time"],
            node["doi"],
            hash(node["text"]),
        )
        for node in model.table("nodes")
        if node["alias_of"] is None
    }
    edges = defaultdict(list)
    for edge in model.table("edges"):
        start, end = (edge["from_type"], edge["from"]), (edge["to_type"], edge["to"])
        values = (edge["relation"], edge["weight"], edge["time"])
        edges[start].append(repr(("to", labels[end], values)))
        edges[end].append(repr(("from", labels[start], values)))
    return Counter((label, *sorted(edges[node])) for node, label in labels.items())


def assert_same_network(model, other):
    ours, theirs = shape(model), shape(other)
    assert len(ours) > 1
    assert (list(ours - theirs)[:2], list(theirs - ours)[:2]) == ([], [])


def batches_of(draw, items, most):
    """The items in a random order, cut at random places. The first batch has a third of them or more."""
    items = draw.sample(items, len(items))
    cuts = sorted(draw.sample(range(len(items) // 3, len(items)), draw.randint(1, most - 1)))
    return [items[begin:end] for begin, end in zip([0, *cuts], [*cuts, len(items)], strict=True)]
