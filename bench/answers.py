"""Times searches and new authors, from outside the commands.

usage: answers.py BIN_DIR MODEL [NEW_PAPERS]
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measuring import serving

TEXT = "entropy of extremal black holes, and the redshift of a distant galaxy"


def report(label: str, runs: int, action: Callable[[], object]) -> None:
    action()  # fills the page cache
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    print(f"{label:<44} median {statistics.median(times):8.1f} ms, slowest of {runs} {max(times):8.1f} ms")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def time_served(search: Path, model: Path, authors: list[str]) -> None:
    pick = random.Random(0).choice
    papers = lines(model / "paper.ids")
    with serving(search, model) as reply_to:

        def ask(**request: object) -> None:
            reply = reply_to(request)
            if "results" not in reply and not reply.get("candidates"):
                sys.exit(f"{request} got {reply}")

        report("served: a paper's papers", 50, lambda: ask(node=f"paper:{pick(papers)}"))
        report("served: an author's authors", 50, lambda: ask(node=f"author:{pick(authors)}"))
        report(
            "served: the same, by a name in capitals", 50, lambda: ask(node=f"author:{pick(authors).upper()}")
        )
        report("served: a text's papers", 50, lambda: ask(text=TEXT))
        abstracts = lines(model / "state" / "paper.texts")
        report(
            "served: an abstract's authors",
            50,
            lambda: ask(text=pick(abstracts).replace("\\n", " "), type="author"),
        )
        report(
            "served: the first author's collaborators",
            50,
            lambda: ask(node=f"author:{authors[0]}", exclude_linked=True),
        )

        def reviewers() -> None:
            paper = {"title": TEXT, "authors": [pick(authors), pick(authors)]}
            ask(paper=paper, type="author", min_links=2, since=1995, exclude_linked=True)

        report("served: reviewers, with three filters", 50, reviewers)


def main(folder: Path, model: Path, new_papers: Path | None = None) -> None:
    search = folder / "carl_search"
    authors = lines(model / "author.ids")
    typed = f"author:{authors[0].upper()}"
    report("cold start: a text", 3, lambda: run(search, model, "--text", TEXT))
    report(
        "cold start: a name, with --exclude-linked",
        3,
        lambda: run(search, model, "--node", typed, "--exclude-linked"),
    )
    time_served(search, model, authors)
    if new_papers is None:
        return
    with tempfile.TemporaryDirectory() as out:
        infer = (folder / "carl_infer", model, "--papers", new_papers, "--out", out, "--device", "cpu")
        report("carl_infer", 3, lambda: run(*infer))
        report("carl_infer --method walks", 3, lambda: run(*infer, "--method", "walks"))
        papers, added = (len(lines(Path(out, f"{kind}.ids"))) for kind in ("paper", "author"))
        print(f"of {papers} papers and {added} new authors")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
