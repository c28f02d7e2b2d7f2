"""Checks that chaindag's build of a program prints what a reference prints.

The reference is llc's build of the same IR. For AVR it is avr-gcc's build, or the host's.
"""

import hashlib
import itertools
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .cache import Cache
from .commands import Command, CommandFailed, run, spell
from .configurations import Configuration
from .platforms import Platform
from .toolchain import Program, Toolchain

_REFERENCE_TIMEOUT = 30
# Our build gets this many seconds more than the reference before it counts as hanging.
_GRACE = 20

# Runs a program under a timeout, and returns the text that must be the same for both builds.
Observer = Callable[[Command, float], str]


@dataclass(frozen=True)
class Verdict:
    program: Program
    # An account of each configuration that went wrong.
    failures: Sequence[str]

    def __str__(self) -> str:
        heading = f"{'FAIL' if self.failures else 'ok  '} {self.program.name}"
        return "\n".join([heading, *self.failures]).replace("\n", "\n    ")


class ReferenceFailed(Exception):
    """The front end or the reference went wrong, so there is nothing to compare with."""


class ReferenceDoesNotRun(ReferenceFailed):
    """The reference was built, but it crashes, hangs or prints nothing."""


def first_difference(expected: str, actual: str) -> str | None:
    pairs = itertools.zip_longest(expected.split("\n"), actual.split("\n"))
    for number, (theirs, ours) in enumerate(pairs, start=1):
        if theirs != ours:
            return f"line {number} is {ours!r}, but the reference prints {theirs!r}"
    return None


@dataclass(frozen=True)
class Comparison:
    chaindag: Path
    platform: Platform
    configurations: Sequence[Configuration]
    work_dir: Path
    observe: Observer = run
    plugin: Path | None = None

    def check(self, program: Program, cache: Cache, seed: int,
              reference_timeout: float = _REFERENCE_TIMEOUT) -> Verdict:
        """Tries every configuration. The files stay on disk only if one of them fails."""
        folder = Path(tempfile.mkdtemp(prefix=f"{program.name}-", dir=self.work_dir))
        failures: list[str] = []
        try:
            for relocation in self.platform.relocations:
                chosen = [each for each in self.configurations
                          if (each.relocation or self.platform.usual_relocation) == relocation]
                if chosen:
                    toolchain = Toolchain(self.platform, relocation, cache)
                    failures += self._check_model(program, toolchain, chosen, folder, seed,
                                                  reference_timeout)
        except ReferenceFailed:
            # A fault that is already found matters more than a reference that is missing.
            if not failures:
                raise
        finally:
            if not failures:
                shutil.rmtree(folder)
        return Verdict(program, failures)

    def build_reference(self, toolchain: Toolchain, program: Program, module: Path,
                        executable: Path) -> Command:
        return toolchain.build_reference(program, module, executable)

    def difference(self, expected: str, actual: str) -> str | None:
        return first_difference(expected, actual)

    def _expected(self, reference: Command, cache: Cache, timeout: float) -> str:
        if not self.platform.simulator:
            return self.observe(reference, timeout)
        # Simulating is slow, and one reference serves for every level.
        return cache.file(
            "expected.txt",
            lambda: [hashlib.sha256(Path(file).read_bytes()).hexdigest() for file in reference],
            lambda path: path.write_text(self.observe(reference, timeout), encoding="utf-8"),
        ).read_text(encoding="utf-8")

    def _check_model(self, program: Program, toolchain: Toolchain,
                     configurations: Iterable[Configuration], folder: Path, seed: int,
                     reference_timeout: float) -> list[str]:
        try:
            cached = toolchain.module(program)
            reference = folder / f"llc-{toolchain.relocation}"
            built = self.build_reference(toolchain, program, cached, reference)
        except CommandFailed as error:
            raise ReferenceFailed(str(error)) from error
        try:
            expected = self._expected(built, toolchain.cache, reference_timeout)
        except CommandFailed as error:
            raise ReferenceDoesNotRun(str(error)) from error
        if not expected:
            raise ReferenceDoesNotRun(f"{program.name} prints nothing")
        module = Path(shutil.copy(cached, folder / f"{toolchain.relocation}.bc"))

        failures = []
        # Configurations often agree to the byte, and the same code need not run twice.
        proven: set[bytes] = set()
        for configuration in configurations:
            executable = folder / configuration.name
            filetype = configuration.filetype or self.platform.usual_filetype
            code = executable.with_suffix(".o" if filetype == "obj" else ".s")
            if configuration.in_clang:
                command = toolchain.clang_codegen_command(self.plugin, module, code)
            else:
                command = toolchain.codegen_command(
                    self.chaindag, module, code,
                    ["--verify", f"-filetype={filetype}", *configuration.seeded_flags(seed)])
            try:
                run(command)
                if code.read_bytes() in proven:
                    continue
                actual = self.observe(toolchain.link(program, code, executable),
                                      reference_timeout + _GRACE)
                problem = self.difference(expected, actual)
            except CommandFailed as error:
                problem = str(error)
            if problem:
                failures.append(f"[{configuration.name}] {problem}\n  built by: {spell(command)}")
            else:
                proven.add(code.read_bytes())
        return failures

    def check_all(self, programs: Sequence[Program], seed: int, jobs: int) -> bool:
        """Prints a verdict on each program, and returns whether all of them passed."""
        cache = Cache(self.work_dir / "cache")

        def judge(program: Program) -> Verdict:
            try:
                return self.check(program, cache, seed)
            except ReferenceFailed as error:
                return Verdict(program, [f"[reference] {error}"])

        passed = 0
        with ThreadPoolExecutor(jobs) as pool:
            for verdict in pool.map(judge, programs):
                print(verdict, flush=True)
                passed += not verdict.failures
        print(f"{passed} of {len(programs)} programs print what their references print")
        return passed == len(programs)
