import html
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

_MOST_SHOWN = 30


def _shown(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_shown, value))
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


class Rows(list[dict[str, Any]]):
    """Results, as a list of dicts. It prints as a table, and converts to a data frame in one call.

    `notes` says what a name was taken for, and what was left out.
    """

    __slots__ = ("_columns", "_headline", "notes")

    def __init__(
        self,
        rows: Iterable[dict[str, Any]] = (),
        columns: Sequence[str] = (),
        notes: Sequence[str] = (),
        headline: Sequence[str] = (),
    ) -> None:
        """`columns` come first, even with no rows. Only those of `headline` are printed, if it names any."""
        list.__init__(self, rows)
        self._columns = columns
        self._headline = headline
        self.notes = notes

    def to_dict(self) -> dict[str, list[Any]]:
        """A list for each column, with None where a row lacks it."""
        names = dict.fromkeys([*self._columns, *(name for row in self for name in row)])
        return {name: [row.get(name) for row in self] for name in names}

    def to_pandas(self) -> "pandas.DataFrame":
        """As a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.to_dict())

    def to_polars(self) -> "polars.DataFrame":
        """As a Polars DataFrame."""
        import polars

        return polars.DataFrame(self.to_dict(), strict=False)

    def to_arrow(self) -> "pyarrow.Table":
        """As an Arrow table."""
        import pyarrow

        return pyarrow.table(self.to_dict())

    def _cells(self) -> tuple[list[list[str]], list[str]]:
        """The header and the first rows, and the lines that go below them."""
        first = self[:_MOST_SHOWN]
        columns = Rows(first, self._columns).to_dict()
        names = [name for name in self._headline if name in columns] or list(columns)
        more = [f"and {len(self) - len(first)} more rows"] if len(self) > len(first) else []
        return [names, *([_shown(row.get(name)) for name in names] for row in first)], [*more, *self.notes]

    def __repr__(self) -> str:
        cells, below = self._cells()
        texts = [[_one_line(cell, 60) for cell in row] for row in cells]
        widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in texts)
        return "\n".join([*lines, *(_one_line(line, 400) for line in below)])

    def _repr_html_(self) -> str:
        def element(tag: str, text: str) -> str:
            # Without these classes, a notebook reads the text between two dollar signs as TeX.
            look = 'class="tex2jax_ignore mathjax_ignore" style="text-align:left"'
            return f"<{tag} {look}>{html.escape(text)}</{tag}>"

        cells, below = self._cells()
        rows = (
            "".join(element("td" if place else "th", cell) for cell in row) for place, row in enumerate(cells)
        )
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<table>{table}</table>" + "".join(element("p", line) for line in below)


def _one_line(text: str, width: int) -> str:
    line = "".join(letter if letter.isprintable() else " " for letter in text)
    return line if len(line) <= width else line[: width - 1] + "…"
