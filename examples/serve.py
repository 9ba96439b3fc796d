"""Asks carl_search and carl_infer many questions, with the model loaded once.

usage: serve.py MODEL TEXT        (with the commands on the PATH)
"""

import json
import subprocess
import sys
from typing import Any


class Carl:
    """A command with --serve: one JSON object in, one out."""

    def __init__(self, command: str, model: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            [command, model, "--serve"], stdin=pipe, stdout=pipe, encoding="utf-8"
        )

    def ask(self, **request: object) -> dict[str, Any]:
        """Raises ValueError for a bad request, after which the command still answers."""
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        if not line:
            raise RuntimeError(f"the command ended with status {self.process.wait()}")
        reply: dict[str, Any] = json.loads(line)
        if "error" in reply:
            raise ValueError(reply["error"])
        return reply

    def close(self) -> None:
        self.process.communicate()


def main(model: str, text: str) -> None:
    search = Carl("carl_search", model)
    print("Related papers:")
    for hit in search.ask(text=text, k=3)["results"]:
        print(f"  {hit['score']:.3f}  {hit['node']}  {hit['name']}")

    expert = search.ask(text=text, type="author", k=1)["results"][0]
    paper = {"id": "submission", "title": text, "authors": [{"id": expert["id"]}, "A Newcomer"]}
    reply = search.ask(paper=paper, type="author", k=3, min_links=2, exclude_linked=True)
    print(f"Reviewers, if {expert['name']} wrote it ({'; '.join(reply['notes'])}):")
    for hit in reply["results"]:
        print(f"  {hit['score']:.3f}  {hit['name']}, {hit['links']} papers, last in {hit['last_year']}")

    try:
        search.ask(text="xyzzy")
    except ValueError as error:
        print(f"A bad request: {error}")
    search.close()

    infer = Carl("carl_infer", model)
    for node in infer.ask(paper=paper)["vectors"]:
        print(f"New {node['type']} {node['id']}: {len(node['vector'])} values")
    infer.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
