"""Writes a platform's self-test in as many parts as it needs, and runs them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from .commands import Command, run
from .platforms import AVR, Platform, host_flags
from .toolchain import Program, Toolchain

_X86_FEATURES = {"popcnt": "popcnt", "abm": "lzcnt", "bmi1": "bmi", "bmi2": "bmi2",
                 "movbe": "movbe",
                 "sse4_2": "sse4.2"}
_AVX_FEATURES = {"avx2": "avx2", "fma": "fma"}


def host_features(with_avx: bool) -> list[str]:
    """Returns the option for those features of the x86-64 back end that the host has."""
    features = _X86_FEATURES | _AVX_FEATURES if with_avx else _X86_FEATURES
    return ["-mattr=" + ",".join(f"+{name}" for flag,
                                 name in features.items() if flag in host_flags())]


def part_options(platform: Platform) -> list[list[str]]:
    """Returns the options for each program that the platform needs."""
    if platform is not AVR:
        return [[]]
    # These are the ATmega's three general-purpose ports.
    return [[f"--self-test-part={part}/4", "--self-test-scratch=0x3e,0x4a,0x4b"]
            for part in range(1, 5)]


def coverage(report: str) -> tuple[int, int]:
    """Returns how many patterns are tested, and how many have a result that can be foretold."""
    (tested, testable), = re.findall(r"covers (\d+) of (\d+)", report)
    meaningless = re.findall(r"has no Meaning(?: \((\d+) forms\))?$", report, re.MULTILINE)
    return int(tested), int(testable) - sum(int(forms or 1) for forms in meaningless)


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
