"""The data, the models and the runs that the tables of figures.py share."""

import gzip
import hashlib
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from measuring import Argument, Run, run

SOURCE = Path(__file__).resolve().parents[1]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"

Record = dict[str, Any]


def json_lines(text: str) -> list[Record]:
    return [json.loads(line) for line in text.split("\n") if line]


class Runs:
    def __init__(self, build: Path, data: Path, scorers: Path, work: Path) -> None:
        self.build = build.resolve()
        self.programs = self.build / "bin"
        self.data = data.resolve()
        self.scorers = scorers.resolve()
        self.work = work.resolve()
        self.work.mkdir(parents=True, exist_ok=True)

    def place_for(self, *purpose: object) -> Path:
        """The same purpose always gets the same path, and another purpose gets another."""
        return self.work / hashlib.sha256(" ".join(map(str, purpose)).encode()).hexdigest()[:16]

    def once(self, *command: Argument) -> Run:
        """A command that has run before gives what it gave then."""
        kept = self.place_for("run", *command)
        if not kept.exists():
            kept.write_text(json.dumps(run(*command)))
        return Run(*json.loads(kept.read_text()))

    def carl(self, program: str, *arguments: Argument) -> Run:
        return self.once(self.programs / program, *arguments)

    def script(self, name: str, *arguments: Argument) -> str:
        """The output of one of the scripts in this folder."""
        interpreter = sys.executable if name.endswith(".py") else "bash"
        environment = (f"CARL_BUILD={self.build}", f"PYTHONPATH={self.build / 'python'}")
        return self.once("env", *environment, interpreter, SOURCE / "bench" / name, *arguments).output

    def scorer(self, name: str, *arguments: Argument) -> list[Record]:
        return json_lines(self.once(sys.executable, self.scorers / name, *arguments).output)

    def made_by(self, program: str, *arguments: Argument) -> Path:
        """The folder that a command writes to its --out."""
        folder = self.place_for(program, *arguments)
        self.carl(program, *arguments, "--out", folder)
        return folder

    def model(self, *arguments: Argument) -> Path:
        return self.made_by("carl_train", *arguments)

    def file_of(self, name: str, records: Iterable[Record]) -> Path:
        path = self.work / f"{name}.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    def papers_file(self, name: str) -> Path:
        return self.data / name / "papers.jsonl.gz"

    def papers(self, name: str) -> list[Record]:
        with gzip.open(self.papers_file(name), "rt", encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def papers_before(self, name: str, year: int) -> Path:
        """Their references to later papers are left out too."""
        earlier = [paper for paper in self.papers(name) if paper["year"] < year]
        ids = {paper["id"] for paper in earlier}
        for paper in earlier:
            paper["references"] = [cited for cited in paper["references"] if cited in ids]
        return self.file_of(f"{name}-before-{year}", earlier)

    def model_before(self, name: str, year: int, *flags: Argument) -> Path:
        return self.model("--papers", self.papers_before(name, year), *flags)

    def wos_files(self) -> list[Path]:
        return sorted(self.data.glob("wos/*.txt*"))

    def films_config(self) -> Path:
        config = self.work / "films.yaml"
        example = (SOURCE / "examples/movies.yaml").read_text(encoding="utf-8")
        config.write_text(example.replace("file: ", f"file: {self.data / 'movies'}/"), encoding="utf-8")
        return config
