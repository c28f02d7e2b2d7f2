"""Runs assembly through llvm-mca's model of a core."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from .commands import run
from .platforms import Platform


@dataclass(frozen=True)
class Core:
    name: str
    # Set where the compilers are to be told of it, in place of the platform's own core.
    is_compiled_for: bool = False

    def adapt(self, platform: Platform) -> Platform:
        if not self.is_compiled_for:
            return platform
        flags = (f"-mcpu={self.name}",)
        return replace(platform, clang_flags=platform.clang_flags + flags, codegen_flags=flags)


# By platform. llvm-mca has no model of Cortex-M0.
CORES = {
    "x86_64": [Core("skylake"), Core("znver3")],
    "thumbv7m": [Core("cortex-m3"), Core("cortex-m7", is_compiled_for=True)],
    "s390x": [Core("z13")],
}


@dataclass(frozen=True)
class Simulation:
    cycles: int
    # The micro-operations and the text of each.
    instructions: list[tuple[int, str]]


def simulate(assembly: Path, platform: Platform, core: Core) -> Simulation:
    """Takes all the file's instructions as one straight run, in which a call returns at once."""
    report = assembly.with_suffix(".mca")
    # llvm-mca crashes on s390x's brasl unless it has its optional marker.
    text = re.sub(r"^\tbrasl\t.*", r"\tbrasl\t%r14, f:tls_gdcall:f",
                  assembly.read_text(encoding="utf-8"), flags=re.MULTILINE)
    source = assembly.with_suffix(".mca.s")
    source.write_text(text, encoding="utf-8")
    run(["llvm-mca-22", f"-mtriple={platform.triple}", f"-mcpu={core.name}", "-iterations=1",
         "-call-latency=1", "-resource-pressure=false", "-skip-unsupported-instructions=lack-sched",
         source, "-o", report])
    summary, _, table = report.read_text(encoding="utf-8").partition("Instructions:\n")
    # Six columns of seven characters come before the text.
    return Simulation(int(re.findall(r"^Total Cycles: +(\d+)", summary, re.MULTILINE)[0]),
                      [(int(row[:7]), row[42:].strip()) for row in table.splitlines() if row])
