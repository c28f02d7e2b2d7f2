"""Checks volatile accesses on AVR, where the simulator logs them a byte at a time.

The log alone does not tell where one access ends, and compilers may order the bytes of a wide one
as they like. So in the reference, each volatile access of the IR first announces its width:

    write 0x1ff 0x2       an access of two bytes follows
    write 0x85 0x12
    write 0x84 0x34

Our build has no announcements, and must make the same accesses in the same order. Two bytes must be
read low byte first and written high byte first, as the chip's 16-bit registers need.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from .commands import Command, CommandFailed, run
from .comparison import Comparison, first_difference
from .toolchain import Program, Toolchain

# The simulator watches what lies below the data, and this is the last byte of that.
_ANNOUNCER = 0x1FF
_VOLATILE = re.compile(r"^  (?:%\S+ = load|store) volatile (i\d+|ptr)\b", re.MULTILINE)
_ACCESS = re.compile(r"(read|write) (\w+) (\w+)$")


def _trace(command: Command, timeout: float) -> str:
    simulator, executable = command
    return run([simulator, "--trace", executable], timeout)


def _announce(access: re.Match[str]) -> str:
    size = 2 if access[1] == "ptr" else int(access[1][1:]) // 8
    return f"  store volatile i8 {size}, ptr inttoptr (i16 {_ANNOUNCER} to ptr)\n{access[0]}"


def _address(line: str) -> int:
    return int(line.split()[1], 16)


def _steps(log: str) -> list[list[str]]:
    """Divides the reference's log into whole accesses, and lines that the program printed."""
    steps: list[list[str]] = []
    missing = 0
    for line in log.split("\n"):
        access = _ACCESS.match(line)
        if access and _address(line) == _ANNOUNCER:
            # If no bytes follow, the access was to memory that is not watched.
            missing = int(access[3], 16)
            steps.append([])
        elif access and missing:
            missing -= 1
            steps[-1].append(line)
        else:
            steps.append([line])
    return [step for step in steps if step]


def _printed(log: str) -> list[str]:
    return [line for line in log.split("\n") if not _ACCESS.match(line)]


@dataclass(frozen=True)
class ByteComparison(Comparison):
    @staticmethod
    def like(other: Comparison) -> "ByteComparison":
        linker = (*other.platform.linker, f"-Wl,-Tdata={0x800000 + _ANNOUNCER + 1:#x}")
        return ByteComparison(other.chaindag, replace(other.platform, linker=linker),
                              other.configurations, other.work_dir, _trace, other.plugin)

    def build_reference(self, toolchain: Toolchain, program: Program, module: Path,
                        executable: Path) -> Command:
        """llc must build it, so the values that it computes are checked against avr-gcc's."""
        announced = toolchain.cache.file(
            "announced.ll", lambda: [module.name, Path(__file__).read_text(encoding="utf-8")],
            lambda path: path.write_text(
                _VOLATILE.sub(_announce, run(["llvm-dis-22", module, "-o", "-"])), "utf-8"))
        command = toolchain.link(program, toolchain.reference_object(program, announced),
                                 executable)
        by_gcc = toolchain.build_reference(program, module, executable.with_name("avr-gcc"))
        if _printed(_trace(command, 30)) != _printed(_trace(by_gcc, 30)):
            raise CommandFailed(command, "llc's build does not print what avr-gcc's does")
        return command

    def difference(self, expected: str, actual: str) -> str | None:
        ours = actual.split("\n")
        wanted: list[str] = []
        for step in _steps(expected):
            found = ours[len(wanted):len(wanted) + len(step)]
            if len(step) == 2:
                step.sort(key=_address, reverse=step[0].startswith("write"))
            elif sorted(found) == sorted(step):
                step = found
            wanted += step
        return first_difference("\n".join(wanted), actual)
