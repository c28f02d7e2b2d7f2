"""Writes a platform's self-test in as many parts as it needs, and runs them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from .commands import Command, run
from .platforms import AVR, Platform
from .toolchain import Program, Toolchain

_X86_FEATURES = {"popcnt": "popcnt", "abm": "lzcnt", "bmi1": "bmi", "sse4_1": "sse4.1",
                 "fma": "fma"}


def host_features() -> list[str]:
    """Returns the option for those features of the x86-64 back end that the host has."""
    present = Path("/proc/cpuinfo").read_text(encoding="utf-8").split()
    return ["-mattr=" + ",".join(f"+{name}" for flag, name in _X86_FEATURES.items()
                                 if flag in present)]


def part_options(platform: Platform) -> list[list[str]]:
    """Returns the options for each program that the platform needs."""
    if platform is not AVR:
        return [[]]
    # These are the ATmega's three general-purpose ports.
    return [[f"--self-test-part={part}/4", "--self-test-scratch=0x3e,0x4a,0x4b"]
            for part in range(1, 5)]


def coverage(report: str) -> tuple[int, int]:
    """Returns how many patterns are tested, and how many have a result."""
    (tested, testable), = re.findall(r"covers (\d+) of (\d+)", report)
    return int(tested), int(testable)


def points_at_instruction(errors: str) -> bool:
    """Returns whether the encoder or an assembler named an instruction that it refused."""
    refusal = r"error: .*cannot encode |error: assembler: .*, at `|\.s:\d+: Error: "
    return re.search(refusal, errors) is not None


def build(toolchain: Toolchain, tool: Command, flags: Sequence[str],
          folder: Path) -> Iterator[tuple[str, Command]]:
    """Yields for each part what the compiler reported, and the command that runs the program."""
    platform = toolchain.platform
    code = folder / ("self-test.s" if platform.gcc else "self-test.o")
    for part in part_options(platform):
        report = run([*tool, "--self-test", f"-mtriple={platform.triple}", *platform.codegen_flags,
                      f"-relocation-model={toolchain.relocation}", *flags, *part,
                      "-filetype=asm" if platform.gcc else "-filetype=obj", "-o", code])
        yield report, toolchain.link(Program("self-test", code), code, folder / "self-test")
