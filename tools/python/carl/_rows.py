import html
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

_MOST_SHOWN = 30


def _shown(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_shown, value))
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def _csv_cell(value: object) -> str:
    return str(value) if isinstance(value, (int, float)) else _native.spreadsheet_cell(_shown(value))


class Rows(list[dict[str, Any]]):
    """Results, as a list of dicts. It prints as a table, and converts to a data frame in one call.

    `notes` says what a name was taken for, and what was left out. `fits` is False for the results of a text
    that is off the model's subjects, and the first note then says so.
    """

    notes: Sequence[str] = ()
    fits = True
    _columns: Sequence[str] = ()  # they come first, and are there even with no rows
    _headline: Sequence[str] = ()  # if it names any columns, only those are printed

    def to_dict(self) -> dict[str, list[Any]]:
        """A list for each column, with None where a row lacks it."""
        return {name: [row.get(name) for row in self] for name in self._names(self)}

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

    def to_csv(self) -> str:
        """As the text of a CSV file, in which no text can be taken for a formula."""
        names = self._names(self)
        rows: list[Sequence[object]] = [names, *([row.get(name) for name in names] for row in self)]
        return "".join(",".join(map(_csv_cell, row)) + "\n" for row in rows)

    def _names(self, rows: Iterable[dict[str, Any]]) -> list[str]:
        return list(dict.fromkeys([*self._columns, *(name for row in rows for name in row)]))

    def _fill(self, rows: Iterable[Sequence[object]]) -> None:
        self.extend(dict(zip(self._columns, row, strict=True)) for row in rows)

    def _cells(self) -> tuple[Sequence[str], list[list[str]], list[str]]:
        """The lines that go above, the header and the first rows, and the lines that go below."""
        first = self[:_MOST_SHOWN]
        columns = self._names(first)
        names = [name for name in self._headline if name in columns] or columns
        more = [f"and {len(self) - len(first)} more rows"] if len(self) > len(first) else []
        cells = [names, *([_shown(row.get(name)) for name in names] for row in first)]
        above = 0 if self.fits else 1
        return self.notes[:above], cells, [*more, *self.notes[above:]]

    def __repr__(self) -> str:
        above, cells, below = self._cells()
        texts = [[_one_line(cell, 60) for cell in row] for row in cells]
        widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in texts)
        return "\n".join([*above, *lines, *(_one_line(line, 400) for line in below)])

    def _repr_html_(self) -> str:
        def element(tag: str, text: str) -> str:
            # Without these classes, a notebook reads the text between two dollar signs as TeX.
            look = 'class="tex2jax_ignore mathjax_ignore" style="text-align:left"'
            return f"<{tag} {look}>{html.escape(text)}</{tag}>"

        above, cells, below = self._cells()
        rows = (
            "".join(element("td" if place else "th", cell) for cell in row) for place, row in enumerate(cells)
        )
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        before, after = ("".join(element("p", line) for line in lines) for lines in (above, below))
        return f"{before}<table>{table}</table>{after}"


class Hits(Rows):
    """The results of one query."""

    _columns = ("query", "score", "name", "node", "type", "id", "links", "last_year", "cosine", "reason")
    _headline: Sequence[str] = ("score", "name", "authors", "last_year", "reason", "abstract")


class HitsOfSeveral(Hits):
    """The results of several queries."""

    _headline = ("query", *Hits._headline)


def table_of(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Rows:
    table = Rows()
    table._columns = columns
    table._fill(rows)
    return table


def _one_line(text: str, width: int) -> str:
    line = "".join(letter if letter.isprintable() else " " for letter in text)
    return line if len(line) <= width else line[: width - 1] + "…"
