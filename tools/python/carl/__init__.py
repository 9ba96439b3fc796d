"""Vectors for the nodes of a network with text, and search among them.

    import carl

    model = carl.train(papers=frame)
    model.search(text="graph layout", type="author").to_pandas()

Bad input raises `InputError`. Warnings have the category `CarlWarning`, and notes go to the logger "carl".
"""

from . import _native
from ._errors import CarlWarning, InputError, UnknownNode
from ._evaluations import compare, evaluate, evaluate_classes, write_split
from ._functions import dry_run, list_keys, load, synthetic_papers, train
from ._lists import Lists
from ._model import Model, Vectors
from ._network import Edges, Nodes
from ._reports import Assignment, Evaluation, Map, Topics
from ._rows import Rows
from ._server import Server

__version__ = _native.version()
__all__ = [
    "Assignment",
    "CarlWarning",
    "Edges",
    "Evaluation",
    "InputError",
    "Lists",
    "Map",
    "Model",
    "Nodes",
    "Rows",
    "Server",
    "Topics",
    "UnknownNode",
    "Vectors",
    "compare",
    "dry_run",
    "evaluate",
    "evaluate_classes",
    "list_keys",
    "load",
    "synthetic_papers",
    "train",
    "write_split",
]
