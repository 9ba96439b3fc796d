"""What the commands do besides a model's own methods, Python does too."""

import json
import shutil
from pathlib import Path

from support import QUICK, QUICK_FLAGS, files_of, output, train, write_lines

import carl


def test_keys_and_synthetic_papers():
    assert carl.list_keys() == output("carl_train", "--list-keys")
    printed = output("carl_synth", "--papers", 50, "--authors", 20, "--venues", 2, "--seed", 3)
    assert carl.synthetic_papers(50, authors=20, venues=2, seed=3) == list(
        map(json.loads, printed.splitlines())
    )
    assert len(carl.synthetic_papers()) == 2000


def test_a_dry_run_of_further_training(papers, later):
    carl.train(papers, preset="fast", settings=QUICK, out="earlier")
    file = write_lines("later.jsonl", later)
    printed = output("carl_train", "--from", "earlier", "--papers", file, "--dry-run").splitlines()
    lines = carl.dry_run(file, start="earlier")
    assert lines[:-1] == printed[:-1]
    assert lines != carl.dry_run(file)


def test_a_dry_run(papers):
    file = write_lines("papers.jsonl", papers)
    printed = output("carl_train", "--papers", file, "--dry-run", *QUICK_FLAGS).splitlines()
    lines = carl.dry_run(file, preset="fast", settings=QUICK)
    assert (lines[0], len(lines)) == (printed[0], len(printed))


def test_any_vectors_are_scored(papers):
    file = write_lines("papers.jsonl", papers)
    year = papers[240]["year"]
    carl.write_split(file, split=year, out="ours")
    output("carl_eval", "split", "--papers", file, "--split", year, "--out", "theirs")
    assert files_of("ours") == files_of("theirs") != {}

    model = train(file, {"data.before": year}, out="model", checkpoint_every=0)
    shutil.copytree("model", "plain", ignore=shutil.ignore_patterns("state", "*.yaml"))
    printed = output("carl_eval", "score", "plain", "--papers", file, "--split", year)
    assert repr(carl.evaluate("plain", file, split=year)) == printed

    rows = [f"{node},{'ab'[i % 2]}\n" for i, node in enumerate(model.ids("paper"))]
    Path("labels.csv").write_text("".join(["id,class\n", *rows]))
    printed = output("carl_eval", "classes", "plain", "model", "--labels", "labels.csv", "--type", "paper")
    assert repr(carl.evaluate_classes(["plain", "model"], "labels.csv", type="paper")) == printed
