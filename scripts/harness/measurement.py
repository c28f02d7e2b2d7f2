"""Measures commands against each other on a machine whose speed drifts."""

import json
import re
import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .commands import Command, CommandFailed, run
from .platforms import CLANG

_SHORTEST_TURN_SECONDS = 0.4


def _seconds(command: Command) -> float:
    # With a timeout, Python would poll for the end of the process, and see it late.
    start = time.perf_counter()
    result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE, encoding="utf-8", errors="backslashreplace")
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        raise CommandFailed(command, f"exit status {result.returncode}", result.stderr)
    return seconds


def _turn(command: Command) -> float:
    """Repeats a short command, and returns the mean: its best run would dodge noise that a long
    command has to sit through."""
    runs: list[float] = []
    while sum(runs) < _SHORTEST_TURN_SECONDS:
        runs.append(_seconds(command))
    return sum(runs) / len(runs)


def best_in_turn(commands: Sequence[Command], turns: int) -> list[float]:
    """Returns each command's seconds in its best turn. Taking turns, all meet the same drift."""
    rounds = [[_turn(command) for command in commands] for _ in range(turns)]
    return [min(each) for each in zip(*rounds)]


def peak_megabytes(command: Command, scratch: Path) -> float:
    # A child of this process would report Python's memory as its own peak; GNU time is tiny.
    report = scratch / "peak-kilobytes"
    run(["time", "--format=%M", f"--output={report}", *command])
    return int(report.read_text()) / 1024


def section_bytes(code: Path, family: str) -> int:
    """Returns the size of an object's sections whose names start with `.family`."""
    sections = run(["llvm-size-22", "--format=sysv", code])
    return sum(map(int, re.findall(rf"^\.{family}\S*\s+(\d+)", sections, re.MULTILINE)))


def code_bytes(code: Path) -> int:
    """On AVR this includes the tables in flash."""
    return section_bytes(code, "text") + section_bytes(code, "progmem")


def variable_coverage(code: Path) -> tuple[float, float]:
    """Returns the per cent of their scopes' bytes in which variables have a location, and the same
    without the locations that need a caller to say what it passed."""
    # Warnings come first, of the relocations in unwind tables that it does not know.
    printed = run(["llvm-dwarfdump-22", "--statistics", code])
    figures = json.loads(printed[printed.index("{"):])
    scopes, located, at_entry = (
        figures[f"sum_all_variables(#bytes in parent scope{which})"]
        for which in ("", " covered by DW_AT_location", " covered by DW_OP_entry_value"))
    return 100 * located / scopes, 100 * (located - at_entry) / scopes


def count_instructions(command: Command, scratch: Path) -> Counter[str]:
    """Returns how many instructions the command executes in each function."""
    report = scratch / "cachegrind.out"
    run(["valgrind", "--tool=cachegrind", "--cache-sim=no", "--demangle=no",
         f"--cachegrind-out-file={report}", *command], timeout=3600)
    counts: Counter[str] = Counter()
    function = ""
    for line in report.read_text(encoding="utf-8", errors="replace").splitlines():
        if line.startswith("fn="):
            function = line.removeprefix("fn=")
        elif line[:1].isdigit():
            counts[function] += int(line.split()[1])
    return counts


def count_emulated_instructions(command: Command, scratch: Path) -> int:
    """Returns how many instructions the guest of a QEMU command executes."""
    plugin, report = scratch / "count_instructions.so", scratch / "executed"
    run([CLANG, "-O2", "-shared", "-fPIC", Path(__file__).with_name("count_instructions.c"),
         "-o", plugin])
    run([command[0], "-plugin", f"{plugin},out={report}", *command[1:]], timeout=3600)
    return int(report.read_text())
