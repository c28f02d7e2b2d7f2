"""Builds a workload with each of several code generators, and measures the builds."""

import hashlib
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import ROOT
from .commands import Command, CommandFailed, run
from .comparison import first_difference
from .corpus import Group, Workload
from .measurement import (best_in_turn, count_emulated_instructions, count_instructions,
                          peak_megabytes)
from .platforms import LLC, X86_64_V3
from .toolchain import Toolchain

# Cachegrind is this much slower than the processor, so it is given this much less work.
_COUNTING_SLOWDOWN = 10
# Valgrind cannot decode all of the AVX2 that llc writes.
_AVX2_EMULATOR = ("qemu-x86_64", "-cpu", "max")
_STACK_USE = ROOT / "tests/firmware/runtime/stack_use.c"


@dataclass(frozen=True)
class Generator:
    """A code generator with its options."""

    name: str
    tool: str | Path
    flags: tuple[str, ...] = ()
    # Whether clang runs it: LLVM's in place of llc, or else `tool` as a plugin.
    in_clang: bool = False

    @property
    def is_llc(self) -> bool:
        return self.tool == LLC and not self.in_clang

    @property
    def plugin(self) -> Path | None:
        return Path(self.tool) if self.in_clang and self.tool != LLC else None

    def flags_for(self, suffix: str) -> list[str]:
        return [*self.flags, *(["-filetype=obj"] if suffix == ".o" else [])]


@dataclass(frozen=True)
class Laboratory:
    toolchain: Toolchain
    scratch: Path
    turns: int

    def module(self, workload: Workload, level: str = "") -> Path:
        level = level or self.toolchain.platform.speed_level
        return self.toolchain.module(workload.program((level,)))

    def compile_command(self, generator: Generator, module: Path, suffix: str = ".s") -> Command:
        output = self._output(generator, suffix)
        if generator.in_clang:
            return self.toolchain.clang_codegen_command(generator.plugin, module, output)
        return self.toolchain.codegen_command(generator.tool, module, output,
                                              generator.flags_for(suffix))

    def code(self, generator: Generator, module: Path, suffix: str = ".s") -> Path:
        """Returns assembly or an object, which lasts until the generator is used again."""
        output = self._output(generator, suffix)
        if generator.is_llc:
            flags = generator.flags_for(suffix)
            shutil.copy(self.toolchain.reference_code(module, f"llc{suffix}", flags), output)
        else:
            run(self.compile_command(generator, module, suffix))
        return output

    def compile_seconds(self, workload: Workload, generators: Sequence[Generator]) -> list[float]:
        module = self.module(workload)
        return best_in_turn([self.compile_command(each, module) for each in generators], self.turns)

    def build_seconds(self, workload: Workload, generators: Sequence[Generator],
                      flags: tuple[str, ...]) -> list[float]:
        """Times clang from source to an object, with each generator as its back end."""
        return best_in_turn([self.toolchain.build_command(each.plugin, workload.program(flags),
                                                          self._output(each, ".o"))
                             for each in generators], self.turns)

    def compile_megabytes(self, workload: Workload, generator: Generator) -> float:
        module = self.module(workload)

        def measure() -> float:
            return peak_megabytes(self.compile_command(generator, module), self.scratch)

        if not generator.is_llc:
            return measure()
        return self._remember("megabytes", self.toolchain.reference_inputs(module, generator.flags),
                              measure)

    def run_seconds(self, workload: Workload, generators: Sequence[Generator]) -> list[float]:
        executables = self._executables(workload, generators)
        return best_in_turn([[*each, str(workload.benchmark_scale)] for each in executables],
                            self.turns)

    def executed(self, workload: Workload, generators: Sequence[Generator]) -> list[float]:
        """Returns the instructions that each build executes, less those of a kernel's rig."""
        def count(generator: Generator, command: Command) -> float:
            def measure() -> float:
                if self.toolchain.platform.simulator:
                    return self._reported("executed", command)
                if self.toolchain.platform.board or self.toolchain.platform.emulator:
                    return count_emulated_instructions(self._short(command, workload), self.scratch)
                if self.toolchain.platform is X86_64_V3:
                    return count_emulated_instructions(
                        [*_AVX2_EMULATOR, *self._short(command, workload)], self.scratch)
                counts = count_instructions(self._short(command, workload), self.scratch)
                if workload.group != Group.KERNELS:
                    return counts.total()
                own = run(["llvm-nm-22", "--defined-only", "--just-symbol-name",
                           self._output(generator, ".o")])
                return sum(counts[function] for function in own.split())

            digest = hashlib.sha256(Path(command[-1]).read_bytes()).hexdigest()
            return self._remember("executed", [digest, _short_scale(workload)], measure)

        return list(map(count, generators, self._executables(workload, generators)))

    def stack_bytes(self, workload: Workload, generators: Sequence[Generator]) -> list[float]:
        """Returns the most that each build has on a board's stack at once, for the IR of -Os."""
        toolchain, module = self.toolchain, self.module(workload, "-Os")
        reporter = [] if toolchain.platform.simulator else [toolchain.companion(_STACK_USE,
                                                                                ["-O2"])]
        return [self._reported("stack", toolchain.link(workload.program(("-Os",)),
                                                       self.code(each, module, ".o"),
                                                       self._output(each, ""), reporter))
                for each in generators]

    def _reported(self, figure: str, command: Command) -> float:
        """Returns what the simulator or the program prints of itself."""
        if self.toolchain.platform.simulator:
            command = [command[0], "--measure", *command[1:]]
        return float(re.findall(rf"^{figure} (\d+)$", run(command), re.MULTILINE)[-1])

    def _executables(self, workload: Workload, generators: Sequence[Generator]) -> list[Command]:
        """Links a build for each generator, and checks that all print what the first does."""
        module = self.module(workload)
        commands = [self.toolchain.link(workload.program(), self.code(each, module),
                                        self._output(each, "")) for each in generators]
        outputs = [run(self._short(command, workload)) for command in commands]
        for command, output in zip(commands, outputs):
            if difference := first_difference(outputs[0], output):
                raise CommandFailed(command, f"in {workload.name}, {difference}")
        return commands

    def _short(self, command: Command, workload: Workload) -> Command:
        """A board takes no argument, so there the program does one round."""
        return command if self.toolchain.platform.board else [*command, _short_scale(workload)]

    def _output(self, generator: Generator, suffix: str) -> Path:
        return self.scratch / (re.sub(r"\W+", "-", generator.name) + suffix)

    def _remember(self, name: str, inputs: Sequence[str], measure: Callable[[], float]) -> float:
        path = self.toolchain.cache.file(name, lambda: inputs,
                                         lambda output: output.write_text(str(measure())))
        return float(path.read_text())


def _short_scale(workload: Workload) -> str:
    return str(workload.benchmark_scale // _COUNTING_SLOWDOWN)
