"""Measures commands against each other on a machine whose speed drifts."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from .commands import Command, run


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_megabytes: float
    output: str


def _measure(command: Command, scratch: Path) -> Measurement:
    # A child of this process would report Python's memory as its own peak; GNU time is tiny.
    report = scratch / "peak-kilobytes"
    start = time.perf_counter()
    output = run(["time", "--format=%M", f"--output={report}", *command])
    seconds = time.perf_counter() - start
    return Measurement(seconds, int(report.read_text()) / 1024, output)


def best_in_turn(commands: Sequence[Command], repeats: int, scratch: Path) -> list[Measurement]:
    """Returns each command's fastest run. They take turns, so that all meet the same drift."""
    rounds = [[_measure(command, scratch) for command in commands] for _ in range(repeats)]
    return [min(runs, key=attrgetter("seconds")) for runs in zip(*rounds)]


def section_bytes(code: Path, family: str) -> int:
    """Returns the size of an object's sections whose names start with `.family`."""
    sections = run(["llvm-size-22", "--format=sysv", code])
    return sum(map(int, re.findall(rf"^\.{family}\S*\s+(\d+)", sections, re.MULTILINE)))


def count_instructions(command: Command, scratch: Path) -> int:
    report = scratch / "cachegrind.out"
    run(["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={report}",
         *command], timeout=3600)
    return int(re.findall(r"^summary: (\d+)", report.read_text(), re.MULTILINE)[0])
