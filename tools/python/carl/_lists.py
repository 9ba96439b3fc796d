from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Lists(NamedTuple):
    """The results of many queries, with a row for each query and its best result first.

    `rows` holds places in `model.ids(type)` and `model.vectors(type)`. Where a query has fewer results than
    another, its rows end in -1 and its scores in NaN.
    """

    queries: list[str]
    type: str
    rows: NDArray[np.int64]
    scores: NDArray[np.float32]


def padded_lists(
    queries: list[str], type_: str, counts: Sequence[int], rows: Sequence[int], scores: NDArray[np.float32]
) -> Lists:
    """From the results of all queries, end to end, and the number of each one's."""
    is_result = np.arange(max(counts, default=0)) < np.array(counts, dtype=np.int64)[:, None]
    lists = Lists(
        queries, type_, np.full(is_result.shape, -1, np.int64), np.full(is_result.shape, np.nan, np.float32)
    )
    lists.rows[is_result] = rows
    lists.scores[is_result] = scores.ravel()
    return lists
