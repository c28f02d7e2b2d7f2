"""Checks that gdb prints no false value for optimised code.

At each call of Probe, every variable that gdb shows must hold what the program logged there. At
every single instruction, and in every frame, each must hold a value that it has at some time.
"""

import collections
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..commands import run
from ..platforms import CLANG
from ..toolchain import Program, Toolchain
from . import programs
from .gdb import debug

_STOP, _STEP, _END = "<<stop>>", "<<step>>", "<<end>>"
_MAX_PROBES = 60
# These passes change the bits of a value that no instruction needs, and leave its records alone.
_EXACT_RECORDS = ("-mllvm", "-opt-disable=instcombine,bdce")
_VARIABLE = re.compile(r"\b([vm]\d+) ?= ?(\{[^}]*\}|<[^>]*>|[^ ,)\n]+)")

# One number for each member or element. None is what is optimised out.
Value = list[int | None]


@dataclass
class Log:
    probes: list[dict[str, list[int]]] = field(default_factory=list)
    # By variable and member.
    ever: dict[tuple[str, int], set[int]] = field(
        default_factory=lambda: collections.defaultdict(set))


@dataclass
class Result:
    shown: int = 0
    faults: list[str] = field(default_factory=list)


def _log(source: Path, companion: Path, scratch: Path) -> Log:
    run([CLANG, "-w", "-DLOG", source, companion, "-o", scratch / "logger"])
    log = Log()
    for line in run([scratch / "logger"]).splitlines():
        if line == "probe":
            log.probes.append({})
            continue
        name, *words = line.removeprefix("= ").split()
        numbers = [int(word, 16) for word in words]
        if line.startswith("= "):
            log.probes[-1][name] = numbers
        for member, number in enumerate(numbers):
            log.ever[name, member].add(number)
    return log


def _number(text: str) -> int | None:
    """What is no whole number becomes one that no variable holds."""
    text = text.rpartition("= ")[2].strip()
    if text == "<optimized out>":
        return None
    return int(text, 0) if re.fullmatch(r"0x[0-9a-f]+|\d+", text) else -1


def _variables(frames: str) -> Iterator[tuple[str, Value]]:
    for name, text in _VARIABLE.findall(frames):
        yield name, [_number(part) for part in text.strip("{}").split(",")]


def _judge(frames: str, log: Log, probe: dict[str, list[int]], result: Result) -> None:
    for name, value in _variables(frames):
        for member, number in enumerate(value):
            if number is None or (name.startswith("m") and name not in probe):
                continue
            result.shown += 1
            allowed = {probe[name][member]} if name in probe else log.ever[name, member]
            if number not in allowed:
                expected = ", ".join(map(hex, sorted(allowed)[:4]))
                result.faults.append(f"{name}, part {member}, is {number:#x}, "
                                     f"not {expected}:\n{frames.strip()}")


def _commands(num_probes: int, steps: int) -> list[list[str]]:
    start = ["set output-radix 16", "set print entry-values no"]
    at_probes = ["break *Probe", *["continue", f"echo {_STOP}", "bt full"] * num_probes]
    stepping = ["tbreak *main", "continue", f"set $left = {steps}",
                "while $left-- > 0 && $pc != Done", "stepi", f"echo {_STEP}", "bt full", "end"]
    return [[*start, *commands, f"echo {_END}"] for commands in (at_probes, stepping)]


def check(generator: list[str], toolchain: Toolchain, seed: int, flags: tuple[str, ...],
          steps: int, scratch: Path) -> Result:
    """`generator` is chaindag or llc, with its options. `flags` are clang's."""
    source, companion = scratch / f"seed{seed}.c", scratch / "companion.c"
    source.write_text(programs.program(seed), encoding="utf-8")
    companion.write_text(programs.COMPANION, encoding="utf-8")
    log = _log(source, companion, scratch)

    program = Program(source.stem, source, (*flags, *_EXACT_RECORDS, "-w"), (companion,))
    code, executable = scratch / "optimised.o", scratch / "optimised"
    run(toolchain.codegen_command(generator[0], toolchain.module(program), code,
                                  [*generator[1:], "-filetype=obj"]))
    run(["llvm-dwarfdump-22", "--verify", code])
    toolchain.link(program, code, executable)

    result = Result()
    for commands in _commands(min(len(log.probes), _MAX_PROBES), steps):
        transcript = debug(toolchain.platform, executable, commands)
        if _END not in transcript:
            result.faults.append(f"the session broke off:\n{transcript[-2000:]}")
        for frames, probe in zip(transcript.split(_STOP)[1:], log.probes):
            _judge(frames.partition("\nBreakpoint")[0], log, probe, result)
        for frames in transcript.split(_STEP)[1:]:
            # What follows the frames is the next line of the source.
            _judge(re.split(r"(?m)^(?:0x[0-9a-f]+\s+)?\d+\t", frames)[0], log, {}, result)
    if result.shown == 0:
        result.faults.append("gdb showed no value at all")
    return result
