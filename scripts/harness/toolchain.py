"""The steps from a source file to a program: IR, code, and a link."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import ROOT
from .cache import Cache
from .commands import Command, run
from .platforms import CLANG, LLC, X86_64, Platform

_AS_ON_AVR = ("-w", "-fpack-struct", "-include", str(ROOT / "tests/firmware/runtime/as_on_avr.h"))


@dataclass(frozen=True)
class Program:
    name: str
    # C, C++ or LLVM IR: the module under test.
    source: Path
    clang_flags: tuple[str, ...] = ("-O2",)
    # C files that another compiler always builds, and that are linked with the module.
    companions: tuple[Path, ...] = ()
    # For what the platform's gcc cannot compile: the reference is then the host's build, so what
    # the program prints must not depend on the width of int.
    has_host_reference: bool = False


def _is_cxx(source: Path) -> bool:
    return source.suffix == ".cc"


def _plugin_flags(plugin: Path | None) -> list[str]:
    return [f"-fpass-plugin={plugin}", "-mllvm", "-chaindag-strict"] if plugin else []


def _gcc_flags(clang_flags: Sequence[str]) -> list[str]:
    """Keeps the options that say what the source means."""
    others = ("-O", "-std=", "-falign-functions", "--embed-dir")
    return ["-Os", *(flag for flag in clang_flags if not flag.startswith(others))]


@functools.cache
def _version(tool: str) -> str:
    return run([tool, "--version"])


@dataclass(frozen=True)
class Toolchain:
    """Builds for one platform and relocation model."""

    platform: Platform
    relocation: str
    cache: Cache

    def module(self, program: Program) -> Path:
        """Returns the IR that both code generators are given."""
        if program.source.suffix == ".ll":
            text = program.source.read_text(encoding="utf-8")
            assemble = ["llvm-as-22", str(program.source)]
            return self.cache.file(f"{program.name}.bc", lambda: [_version(assemble[0]), text],
                                   lambda output: run([*assemble, "-o", output]))
        return self._clang(program.source, [*program.clang_flags, "-emit-llvm"],
                           f"{program.name}.bc")

    def codegen_command(self, tool: str | Path, module: Path, output: Path,
                        flags: Sequence[str] = ()) -> Command:
        """Returns the command for llc or chaindag, which spell their options alike."""
        return [tool, "-O2", f"-mtriple={self.platform.triple}", *self.platform.codegen_flags,
                f"-relocation-model={self.relocation}", *flags, module, "-o", output]

    def clang_codegen_command(self, plugin: Path | None, module: Path, output: Path) -> Command:
        """Returns the command for clang's back end alone: the plugin, or else LLVM's."""
        return [*self.platform.clang, *self.platform.relocations[self.relocation].clang_flags,
                "-w", "-O2", "-Xclang", "-disable-llvm-passes", *_plugin_flags(plugin),
                "-c" if output.suffix == ".o" else "-S", module, "-o", output]

    def build_command(self, plugin: Path | None, program: Program, output: Path) -> Command:
        """Returns the command for all of clang, from source to an object."""
        return [*self._clang_command(program.source, program.clang_flags), *_plugin_flags(plugin),
                "-c", program.source, "-o", output]

    def companion(self, source: Path, flags: Sequence[str]) -> Path:
        """Returns an object that the platform's gcc, or else clang, has compiled to the end."""
        if self.platform.gcc:
            return self._compile([*self.platform.gcc, *_gcc_flags(flags)], source,
                                 f"{source.stem}.o")
        return self._clang(source, flags, f"{source.stem}.o")

    @functools.cached_property
    def runtime(self) -> list[Path]:
        return [self.companion(source, ()) for source in self.platform.runtime]

    def run_command(self, executable: Path) -> Command:
        if not self.platform.simulator:
            return self.platform.run_command(executable)
        source: Path = self.platform.simulator
        simulator = self.cache.file(
            source.stem, lambda: [source.read_text(encoding="utf-8")],
            lambda output: run([CLANG, "-std=gnu23", "-O2", source, "-lsimavr", "-o", output]))
        return [simulator, executable]

    def link(self, program: Program, code: Path, executable: Path,
             objects: Sequence[Path] = ()) -> Command:
        """Links assembly or an object, and returns the command that runs the result."""
        if code.suffix == ".s":
            assembled = code.with_suffix(".o")
            assembler = self.platform.gcc or (*self.platform.clang, "-Qunused-arguments")
            run([*assembler, "-c", code, "-o", assembled])
            code = assembled
        companions = [self.companion(source, program.clang_flags) for source in program.companions]
        cxx_libraries = self.platform.cxx_libraries if _is_cxx(program.source) else ()
        run([*self.platform.linker, *self.platform.relocations[self.relocation].link_flags,
             code, *companions, *objects, *self.runtime, *cxx_libraries, *self.platform.libraries,
             "-o", executable])
        return self.run_command(executable)

    def reference_code(self, module: Path, name: str, flags: Sequence[str]) -> Path:
        """Returns what llc makes of a cached module."""
        return self.cache.file(
            name, lambda: self.reference_inputs(module, flags),
            lambda output: run(self.codegen_command(LLC, module, output, flags)))

    def reference_inputs(self, module: Path, flags: Sequence[str]) -> list[str]:
        # The module's name holds the digest of its own inputs.
        return [_version(LLC), module.name, self.platform.name, self.relocation,
                *self.platform.codegen_flags, *flags]

    def reference_object(self, program: Program, module: Path) -> Path:
        return self.reference_code(module, f"{program.name}.llc.o",
                                   ["-filetype=obj", *self.platform.reference_flags])

    def build_reference(self, program: Program, module: Path, executable: Path) -> Command:
        """Builds what ours is compared with, and returns the command that runs the result."""
        if program.has_host_reference:
            host = Toolchain(X86_64, X86_64.usual_relocation, self.cache)
            code = host.companion(program.source, [*program.clang_flags, "-O0", *_AS_ON_AVR])
            return host.link(replace(program, companions=()), code, executable)
        code = (self.companion(program.source, program.clang_flags) if self.platform.gcc
                else self.reference_object(program, module))
        return self.link(program, code, executable)

    def _clang_command(self, source: Path, flags: Sequence[str]) -> list[str]:
        clang, *target_flags = self.platform.clang
        # The C++ headers must be found before the C library's, which they wrap.
        return [clang, *(self.platform.cxx_flags if _is_cxx(source) else ()), *target_flags,
                *self.platform.relocations[self.relocation].clang_flags, *flags]

    def _clang(self, source: Path, flags: Sequence[str], name: str) -> Path:
        return self._compile(self._clang_command(source, flags), source, name)

    def _compile(self, command: Sequence[str], source: Path, name: str) -> Path:
        # The preprocessed text stands for the source and for every file that it includes.
        preprocess: Command = [*command, "-w", "-E", "-P", source]
        return self.cache.file(name, lambda: [_version(command[0]), *command, run(preprocess)],
                               lambda output: run([*command, "-c", source, "-o", output]))
