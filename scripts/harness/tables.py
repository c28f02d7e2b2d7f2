"""Prints measurements as the Markdown tables of the docs, and can put them there."""

import itertools
import math
import re
import statistics
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from . import ROOT
from .corpus import Workload

# NaN stands for a figure that cannot be had.
Rows = Mapping[Workload, Sequence[float]]


@dataclass(frozen=True)
class Column:
    title: str
    format: str = ",.0f"
    # What stands below each group of programs.
    summarise: Callable[[Sequence[float]], float] | None = None


def ratio(title: str, format: str = ".2f") -> Column:
    return Column(title, format, statistics.geometric_mean)


def count(title: str) -> Column:
    return Column(title, summarise=sum)


def _cell(column: Column, figure: float) -> str:
    return "none" if math.isnan(figure) else f"{figure:{column.format}}"


def _summary(column: Column, figures: Sequence[float]) -> str:
    known = [figure for figure in figures if not math.isnan(figure)]
    return f"**{_cell(column, column.summarise(known))}**" if column.summarise and known else ""


def _cells(columns: Sequence[Column], rows: Rows) -> Iterator[list[str]]:
    yield ["Program", *(column.title for column in columns)]
    summary = "Total" if any(column.summarise is sum for column in columns) else "Mean"
    for group, members in itertools.groupby(rows, lambda workload: workload.group):
        figures = {workload.name: rows[workload] for workload in members}
        for name, row in figures.items():
            yield [name, *map(_cell, columns, row)]
        if any(column.summarise for column in columns):
            yield [f"**{summary}, {group.value}**", *map(_summary, columns, zip(*figures.values()))]


def _markdown(cells: list[list[str]]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*cells))
    cells.insert(1, ["-" * first, *(":".rjust(width, "-") for width in others)])
    return "".join(f"| {' | '.join([name.ljust(first), *map(str.rjust, figures, others)])} |\n"
                   for name, *figures in cells)


@dataclass(frozen=True)
class Report:
    platform: str
    updates_docs: bool

    def table(self, title: str, columns: Sequence[Column], rows: Rows) -> None:
        self._print(title, list(_cells(columns, rows)))

    def plain_table(self, title: str, heading: str, columns: Sequence[Column],
                    rows: Mapping[str, Sequence[float]]) -> None:
        """Its rows are not programs, so it has no summaries."""
        self._print(title, [[heading, *(column.title for column in columns)],
                            *([name, *map(_cell, columns, row)] for name, row in rows.items())])

    def _print(self, title: str, cells: list[list[str]]) -> None:
        """In the docs, a table is found by the comment that is printed above it."""
        label = f"<!-- {self.platform}: {title} -->\n\n"
        text = label + _markdown(cells)
        print(text, flush=True)
        if not self.updates_docs:
            return
        for page in sorted((ROOT / "docs").glob("*.md")):
            updated, found = re.subn(re.escape(label) + r"((\|.*\n)+\n?)?", lambda _: text + "\n",
                                     page.read_text(encoding="utf-8"))
            if found:
                page.write_text(updated, encoding="utf-8")
                return
        print("No page of the docs has that table.", file=sys.stderr)
