"""Runs the README, the tutorial and the guides as a reader would, and checks the manual's links.

A page's fenced blocks are taken in order, in a folder that has a model and the reader's own files:

- A block whose language is followed by a name, as in ```csv pc.csv, is written to that file.
- The commands of an `sh` block and the code of a `python` block are run, unless LEFT_OUT matches the block.
- A `text` block with no name is output that the page shows.
"""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pytest
from serving import serving
from support import PACKAGE, SOURCE, train

# What builds CARL, downloads an encoder, or needs a GPU or MPI.
LEFT_OUT = re.compile(r"\./run |pip install|--encoder |--device cuda|mpirun ")

PAGES_TO_RUN = [SOURCE / "README.md", SOURCE / "docs/tutorial.md", *sorted(SOURCE.glob("docs/guides/*.md"))]
ALL_PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *sorted(SOURCE.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
DEFAULT_URL = "http://127.0.0.1:8765/"
PEOPLE = {"Author 3": "Jane Roe", "Author 4": "Bo Wu", "Author 5": "Ann Lee"}


def name_of(page):
    return str(page.relative_to(SOURCE))


def export_of(papers):
    """Synthetic papers as a table, with the ids, DOIs, people and institution that the pages name."""
    rows = []
    for paper in papers:
        number = int(paper["id"].removeprefix("synthetic-"))
        references = [cited.replace("synthetic-", "p") for cited in paper.get("references", [])]
        outside_work = f"10.5555/outside-{number % 20}"
        rows.append(
            paper
            | {
                "id": f"p{number}",
                "doi": f"10.5555/{number}",
                "authors": "; ".join(PEOPLE.get(author, author) for author in paper["authors"]),
                "affiliations": "Example University",
                "references": "; ".join([*references, outside_work]),
            }
        )
    return pd.DataFrame(rows)


def write_bibliographies(folder, old, new):
    old.to_csv(folder / "scopus.csv", index=False)
    new[:5].to_csv(folder / "this-week.csv", index=False)
    new.to_csv(folder / "this-year.csv", index=False)
    entries = (f"TY  - JOUR\nTI  - {row.title}\nDO  - {row.doi}\nER  - \n" for row in new.itertuples())
    (folder / "library.ris").write_text("\n".join(entries))
    fields = pd.DataFrame({"id": old["id"], "class": old["venue"].str.split().str[1]})
    fields.to_csv(folder / "fields.csv", index=False)


def write_films(folder, prefix, papers):
    """The same papers in the guise of films, whose authors are both their actors and their users."""
    films = papers.assign(id=papers["id"].str.replace("p", "f"), plot=papers["abstract"])
    films[["id", "title", "plot", "year"]].to_csv(folder / f"{prefix}films.csv", index=False)
    genres = pd.DataFrame({"film": films["id"], "genre": films["venue"]})
    genres.to_csv(folder / f"{prefix}genres.csv", index=False)
    cast = pd.DataFrame({"film": films["id"], "actor": films["authors"].str.split("; ")}).explode("actor")
    cast.to_csv(folder / f"{prefix}cast.csv", index=False)
    users = cast["actor"].str.replace("Author ", "u")
    ratings = pd.DataFrame({"user": users, "film": cast["film"], "rating": 1 + cast.index % 5})
    ratings.to_csv(folder / f"{prefix}ratings.csv", index=False)


@pytest.fixture(scope="module")
def readers_files(papers, later, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    old, new = export_of(papers), export_of(later)
    write_bibliographies(folder, old, new)
    write_films(folder, "", old)
    write_films(folder, "new-", new)
    train(folder / "scopus.csv", out=folder / "model")
    return folder


class Reader:
    """Follows one page. A server that the page starts takes a free port, and runs until the page ends."""

    def __init__(self, servers):
        self.servers = servers
        self.server = None
        self.python_names = {}

    def follow(self, language, file_name, text):
        if file_name:
            Path(file_name).write_text(text)
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                self.run_command(line)
        elif language == "python":
            exec(self.with_real_url(text), self.python_names)
        else:
            assert language == "text", f"this block is neither run nor written to a file:\n{text}"

    def run_command(self, line):
        program, *arguments = shlex.split(line, comments=True)
        if program == "carl_serve":
            self.start_server([argument for argument in arguments if argument != "--open"])
            return
        if program == "curl" and not shutil.which("curl"):
            pytest.skip("curl is not installed")
        command = ["bash", "-e", "-o", "pipefail", "-c", self.with_real_url(line)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        if program == "carl_search" and ">" not in arguments:
            assert done.stdout, f"{line} found nothing\n{done.stderr}"

    def start_server(self, arguments):
        self.server = self.servers.enter_context(serving(*arguments))
        response, page = self.server.fetch("/")
        assert response.status == 200
        assert b"<html" in page
        assert self.server.answer("search", {"text": "galaxy redshift"})["results"]

    def with_real_url(self, text):
        if DEFAULT_URL not in text:
            return text
        assert self.server, "the page calls a server that it has not started"
        return text.replace(DEFAULT_URL, self.server.url)


@pytest.mark.parametrize("page", PAGES_TO_RUN, ids=name_of)
def test_a_reader_can_follow(page, readers_files, monkeypatch):
    monkeypatch.setenv("PATH", str(PACKAGE / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    if page.name != "tutorial.md":
        shutil.copytree(readers_files, ".", dirs_exist_ok=True)
    if page.name in ("README.md", "train.md"):  # These make the model that the others start from.
        shutil.rmtree("model")

    source = page.read_text()
    assert "\n\n    " not in BLOCK.sub("", source), "an indented block would not be run, so fence it"
    blocks = [block for block in BLOCK.findall(source) if not LEFT_OUT.search(block[2])]
    assert blocks
    with contextlib.ExitStack() as servers:
        reader = Reader(servers)
        for block in blocks:
            reader.follow(*block)
        if reader.server:
            reader.server.stop()


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def anchors_of(page):
    """The anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def relative_links_of(page):
    """Each link as its text, the path that it leads to, and its anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", prose_of(page)):
        if not link.startswith(("http://", "https://")):
            path, _, anchor = unquote(link).partition("#")
            yield link, (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", ALL_PAGES, ids=name_of)
def test_links_resolve(page):
    broken = [
        link
        for link, target, anchor in relative_links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = SOURCE / "docs/README.md"
    listed = {target for _, target, _ in relative_links_of(index)}
    pages = [page for page in SOURCE.glob("docs/**/*.md") if page != index]
    assert [name_of(page) for page in pages if page.resolve() not in listed] == []
