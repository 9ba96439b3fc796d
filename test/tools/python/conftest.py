import json

import pytest
from support import train

import carl


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def bibliography():
    return carl.synthetic_papers(310)


@pytest.fixture(scope="session")
def papers(bibliography):
    return bibliography[:300]


@pytest.fixture(scope="session")
def later(bibliography):
    return bibliography[300:]


@pytest.fixture(scope="session")
def folder(papers, tmp_path_factory):
    """A model, with papers.jsonl beside it."""
    path = tmp_path_factory.mktemp("shared") / "model"
    file = path.with_name("papers.jsonl")
    file.write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    train(file, out=path)
    return path


@pytest.fixture
def model(folder):
    return carl.load(folder)
