"""Times searches from outside the command, and prints the median seconds of each kind as JSON.

usage: answers.py BIN_DIR MODEL
"""

import json
import random
import subprocess
import sys
from pathlib import Path

from measuring import median_seconds, serving

TEXT = "entropy of extremal black holes, and the redshift of a distant galaxy"


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def time_cold_starts(search: Path, model: Path) -> dict[str, float]:
    def seconds(*flags: str) -> float:
        return median_seconds(
            5, lambda: subprocess.run([search, model, *flags], check=True, capture_output=True)
        )

    typed = "author:" + lines(model / "author.ids")[0].upper()
    return {
        "from a cold start, by a text": seconds("--text", TEXT),
        "the same by a name, with `--exclude-linked`": seconds("--node", typed, "--exclude-linked"),
    }


def time_served(search: Path, model: Path) -> dict[str, float]:
    pick = random.Random(0).choice
    papers, authors = lines(model / "paper.ids"), lines(model / "author.ids")
    abstracts = lines(model / "state" / "paper.texts")
    with serving(search, model) as reply_to:

        def ask(**request: object) -> None:
            reply = reply_to(request)
            if "results" not in reply and not reply.get("candidates"):
                sys.exit(f"{request} got {reply}")

        def reviewers() -> None:
            paper = {"title": TEXT, "authors": [pick(authors), pick(authors)]}
            ask(paper=paper, type="author", min_links=2, since=1995, exclude_linked=True)

        kinds = {
            "a paper's papers": lambda: ask(node=f"paper:{pick(papers)}"),
            "an author's authors, by name": lambda: ask(node=f"author:{pick(authors).upper()}"),
            "a short text's papers": lambda: ask(text=TEXT),
            "an abstract's authors": lambda: ask(text=pick(abstracts).replace("\\n", " "), type="author"),
            "the first author's collaborators": lambda: ask(node=f"author:{authors[0]}", exclude_linked=True),
            "a submission's reviewers, with three filters": reviewers,
        }
        return {f"loaded: {kind}": median_seconds(50, action) for kind, action in kinds.items()}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, folder = Path(sys.argv[1], "carl_search"), Path(sys.argv[2])
    print(json.dumps(time_cold_starts(program, folder) | time_served(program, folder), indent=2))
