"""Many queries at once, from the command and from Python."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import command, output

import carl


def results(rows):
    return [(row["node"], pytest.approx(row["score"], abs=1e-4)) for row in rows]


@pytest.mark.parametrize("rank", ["learned", "cosine"])
def test_each_node_of_a_type_gets_its_own_answer(model, folder, rank):
    options = {"type": "paper", "k": 4, "exclude_linked": True, "since": 1995, "rank": rank}
    authors = [f"author:{name}" for name in model.ids("author")]
    rows = model.search_each(all="author", **options)
    assert [row["query"] for row in rows] == [author for author in authors for _ in range(4)]
    assert "reason" not in rows[0]
    for place in range(0, len(authors), 7):
        assert results(rows[4 * place : 4 * place + 4]) == results(
            model.search(node=authors[place], **options)
        )

    flags = ["--type", "paper", "-k", 4, "--exclude-linked", "--since", 1995, "--rank", rank]
    done = command("carl_search", folder, "--all", "author", *flags)
    lines = [line.split("\t") for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (0, "")
    assert [(line[0], line[2]) for line in lines] == [(row["query"], row["node"]) for row in rows]
    assert {len(line) for line in lines} == {6}
    assert output("carl_search", folder, "--all", "author", *flags, "--threads", 3) == done.stdout


def test_each_line_of_a_file_is_a_query(model, folder):
    first, second, unlike = (f"paper:{name}" for name in model.ids("paper")[:3])
    Path("nodes").write_text(f"{second}\n\n-{unlike}\n{first}\n{second}\n")
    replies = map(
        json.loads, output("carl_search", folder, "--nodes", "nodes", "--each", "--json").splitlines()
    )
    for node, reply in zip([second, first, second], replies, strict=True):
        assert reply["query"] == node
        assert results(reply["results"]) == results(model.search(node=node, unlike=unlike))

    for text, flags, error in [
        (f"{first}\npaper:nothing of the kind\n", [], "nodes:2"),
        (f"{first}\nauthor:Author 1\n{second}\n", [], "several types"),
        ("", [], "names no node"),
    ]:
        Path("nodes").write_text(text)
        done = command("carl_search", folder, "--nodes", "nodes", "--each", *flags)
        assert (done.returncode, done.stdout) == (2, "")
        assert error in done.stderr
    assert "--each" in command("carl_search", folder, "--text", "galaxy", "--each").stderr


def test_texts_as_rows_and_as_arrays(model, papers):
    texts = [papers[0]["title"], "xyzzy", papers[1]["title"]]
    with pytest.warns(carl.CarlWarning, match="text:1"):
        rows = model.search_each(texts, type="author", k=3, details=True)
    alone = model.search(texts[2], type="author", k=3, details=True)
    assert list(rows[3:]) == [row | {"query": "text:2"} for row in alone]

    with pytest.warns(carl.CarlWarning, match="text:1"):
        lists = model.search_each(texts, type="author", k=3, arrays=True)
    assert (lists.queries, lists.type) == (["text:0", "text:1", "text:2"], "author")
    assert list(model.ids("author")[lists.rows[2]]) == [row["id"] for row in alone]
    assert lists.scores[2].tolist() == [row["score"] for row in alone]
    assert (lists.rows[1] == -1).all()
    assert np.isnan(lists.scores[1]).all()

    assert model.search_each([], arrays=True).rows.shape == (0, 0)
    with pytest.raises(carl.InputError, match="text:0"):
        model.search_each(["xyzzy"])
    with pytest.raises(carl.InputError, match="exactly one"):
        model.search_each(texts, all="paper")


def test_rows_of_arrays_count_the_alias_rows(model):
    model.edit(aliases=[{"alias": "Author 2", "id": "Author 1"}, {"alias": "Author 9", "id": "Author 5"}])
    model.save("joined")
    assert Path("joined/alias_rows.tsv").exists()
    for one in model, carl.load("joined"):
        lists = one.search_each(all="venue", type="author", rank="cosine", k=500, arrays=True)
        rows = one.search(node=lists.queries[0], type="author", rank="cosine", k=500)
        assert list(one.ids("author")[lists.rows[0]]) == [row["id"] for row in rows]


def test_a_gpu_finds_the_same_nearest_vectors(folder, model):
    """On the emulator. The last candidates are so far down the list that the card's own pick misses them."""
    emulated = Path(carl.__file__).parents[2] / "bin" / "carl_search"
    if not (emulated.parents[1] / "lib" / "carl" / "cuda_emulated.so").exists():
        pytest.skip("the emulator is not built")
    Path("among").write_text("\n".join(model.ids("paper")[::40]))
    for flags in [], ["--among", "among"]:
        arguments = [folder, "--all", "venue", "--type", "paper", "--rank", "cosine", "--json", *flags]
        on_card = command(emulated, *arguments, "--device", "emulator")
        assert "emulat" in on_card.stderr
        on_cpu = output("carl_search", *arguments, "--device", "cpu")
        for ours, theirs in zip(on_card.stdout.splitlines(), on_cpu.splitlines(), strict=True):
            assert results(json.loads(ours)["results"]) == results(json.loads(theirs)["results"])


def test_what_serves_or_rewrites_a_model_checks_all_of_it(folder, later):
    shutil.copytree(folder, "model")
    texts = Path("model/state/paper.texts")
    whole = texts.read_bytes()
    assert len(whole) > 2**16  # smaller files are checked as the model is opened
    texts.write_bytes(whole[:-2] + b"?\n")
    model = carl.load("model")
    assert model.search("galaxy")
    for change in (lambda: model.save("copy"), lambda: model.extend(later), lambda: carl.train(start=model)):
        with pytest.raises(carl.InputError, match=r"damaged.*paper\.texts"):
            change()
    assert not Path("copy").exists()
    for name, *flags in ("carl_search", "--serve"), ("carl_edit", "--remove", "author:Author 1"):
        done = command(name, "model", *flags)
        assert done.returncode == 2
        assert "paper.texts" in done.stderr
