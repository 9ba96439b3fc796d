"""Trains, searches and serves with an installed package, from outside the checkout.

usage: VENV/bin/python installed.py"""

import json
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

import carl

QUERY = "galaxy redshift"
COMMANDS = Path(sys.executable).parent


def served_nodes(url: str) -> list[str]:
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(url) as page:
        assert b"<main" in page.read()
    with without_proxy.open(url + "api/search", json.dumps({"text": QUERY}).encode()) as reply:
        return [result["node"] for result in json.load(reply)["results"]]


def main(folder: Path) -> None:
    package = Path(carl.__file__).parent
    assert package.is_relative_to(sys.prefix), f"{package} is not the installed package"
    assert list(package.glob("licences/*eigen*/*")), "the licences are absent"
    assert not list(package.glob("lib/carl/deps/*glpk*")), "a library under the GPL is bundled"

    model = carl.train(carl.synthetic_papers(300), out=folder, progress=False)
    found = [row["node"] for row in model.search(QUERY)]
    assert len(found) == 10
    printed = subprocess.check_output([COMMANDS / "carl_search", folder, "--text", QUERY], text=True)
    assert [line.split("\t")[1] for line in printed.splitlines()] == found

    with model.serve(port=0, background=True) as server:
        assert served_nodes(server.url) == found
    command = [str(COMMANDS / "carl_serve"), str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            assert served_nodes(process.stdout.readline().split()[-1]) == found
        finally:
            process.terminate()
    assert process.returncode == 0
    print(f"installed: CARL {carl.__version__} trains, searches and serves")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "model"))
