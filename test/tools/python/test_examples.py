import html
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
from support import SOURCE

import carl

EXAMPLES = SOURCE / "examples"


def test_the_notebook():
    notebook = nbformat.read(EXAMPLES / "export_to_map.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = [output.data["text/html"] for output in outputs if "text/html" in output.get("data", {})]
    assert "galaxy redshift" in pages[0]
    assert any(html.escape(Path("map.html").read_text()) in page for page in pages)
    assert "draft" in carl.load("model").ids("paper")


def test_the_readme_and_the_manual(papers, later):
    """Their Python runs, in the order in which it stands, given the names that it leaves to the reader."""
    pd.DataFrame(papers).to_csv("scopus.csv", index=False)
    films = pd.DataFrame(papers).rename(columns={"abstract": "plot", "authors": "cast", "venue": "genre"})
    for page in ("README.md", "docs/reference/python.md"):
        names = {"new_frame": pd.DataFrame(later), "submissions": pd.DataFrame(later), "films": films}
        names["committee"] = [f"Author {number}" for number in range(30)]
        blocks = re.findall(r"```python\n(.*?)```", (SOURCE / page).read_text(), re.DOTALL)
        assert blocks
        for block in blocks:
            exec(block.replace("graph layout", "galaxy redshift").replace("jane roe", "author 3"), names)


def test_numpy_alone_gives_the_same_neighbours(model, folder):
    printed = subprocess.check_output(
        [sys.executable, "-B", EXAMPLES / "load_numpy.py", folder, "paper", "synthetic-3"], text=True
    )
    assert printed.split()[1::2] == [
        row["node"] for row in model.search(node="paper:synthetic-3", rank="cosine")
    ]


def test_the_query_benchmark_runs(folder):
    program = Path(carl.__file__).parents[2] / "bin/carl_bench_query"
    command = [
        sys.executable,
        "-B",
        SOURCE / "bench/python_query.py",
        folder,
        "--rounds=1",
        "--program",
        program,
    ]
    assert "a title's authors" in subprocess.check_output(command, text=True)
