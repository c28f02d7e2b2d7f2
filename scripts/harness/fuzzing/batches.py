"""Compares many programs in one module, because starting tools costs more than compiling.

Each program prints one line. A batch that goes wrong is split until the programs at fault stand
alone. The reference is llc at -O0, which is quick and does not reorder; before a difference is
blamed on us, llc at -O2 must confirm it.

llc's AVR code is too often wrong for that. There our own programs, which print the same on any
little-endian machine, are compared with their builds for the host, and Csmith's with avr-gcc's.
"""

import enum
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import csmith
from ..commands import CommandFailed, run, spell
from ..comparison import first_difference
from ..platforms import AVR, X86_64, Platform, x86_processors
from ..toolchain import Toolchain
from . import dense, exceptions, ir, loops, stress, vectors
from .builds import Build, Builds

_GENERATORS = {"dense": dense.generate, "stress": stress.generate}
_NO_REFERENCE = "no reference: "
# What the linker says when the code or the data is too large.
TOO_LARGE = re.compile(r"region `\w+' overflowed|not within region")


def batch_size(source: str, platform: Platform) -> int:
    """Programs share a batch, and so a configuration, if their seeds agree when divided by this."""
    if source == "csmith":  # They may never end.
        return 1
    if source == "exceptions":  # Each is long, and they need many configurations.
        return 6
    return {"dense": 8, "loops": 8, "stress": 4}[source] if platform is AVR else 50


class Outcome(enum.Enum):
    AGREES = "agree"
    SKIPPED = "skipped"
    REFUSED = "refused"
    FAILS = "fail"


@dataclass(frozen=True)
class Result:
    seed: int
    outcome: Outcome
    account: str = ""
    # What a failure leaves on disk, and how it was built.
    module: Path | None = None
    build: Build | None = None


@dataclass(frozen=True)
class _Batch:
    source: str
    # By seed. For Csmith, a whole module.
    texts: dict[int, str]
    ours: Build

    def only(self, seeds: Sequence[int]) -> "_Batch":
        return replace(self, texts={seed: self.texts[seed] for seed in seeds})

    def halves(self) -> list["_Batch"]:
        seeds = list(self.texts)
        return [self.only(seeds[:len(seeds) // 2]), self.only(seeds[len(seeds) // 2:])]

    def module(self, dump: bool = False) -> str:
        if self.source == "csmith":
            return "".join(self.texts.values())
        return ir.module(list(self.texts.items()), dump)


class Judge:
    def __init__(self, chaindag: Path, toolchain: Toolchain, work_dir: Path,
                 throws: bool = False) -> None:
        self._builds = self._for_own_programs = Builds(chaindag, toolchain, throws)
        self._cache = toolchain.cache
        self._work_dir = work_dir
        self._is_avr = toolchain.platform is AVR
        if self._is_avr:
            host = Toolchain(X86_64, X86_64.usual_relocation, toolchain.cache)
            self._for_own_programs = Builds(chaindag, host)
        self._identity = [*self._builds.identity(), *self._for_own_programs.identity()]

    def references(self, source: str) -> Builds:
        """Returns where llc's builds of such programs are made."""
        return self._for_own_programs if source in (*_GENERATORS, "loops") else self._builds

    def check(self, source: str, seeds: range) -> list[Result]:
        texts = {seed: self._generate(source, seed) for seed in seeds}
        number = seeds[0] // batch_size(source, self._builds.platform)
        batch = _Batch(source, texts, self._builds.ours(number))
        expected, skipped = self._expectations(batch)
        results = self._compare(batch.only(list(expected)), expected) if expected else []
        return sorted([*skipped, *results], key=lambda result: result.seed)

    def _generate(self, source: str, seed: int) -> str:
        if source == "exceptions":
            return exceptions.generate(seed, has_int128=not self._builds.platform.board)
        if source == "vectors":
            return vectors.generate(seed,
                                    x86_processors() if self._builds.platform is X86_64 else ())
        if source == "loops":
            platform = self._builds.platform
            return loops.generate(seed, 16 if self._is_avr else 32 if platform.board else 64)
        if source in _GENERATORS:
            return _GENERATORS[source](seed, has_double=not self._is_avr)

        def make(path: Path) -> None:
            platform = self._builds.platform
            program = csmith.generate(seed, path.parent, platform, None, small=True)
            run([*platform.clang, *platform.relocations[platform.usual_relocation].clang_flags,
                 *program.clang_flags, "-S", "-emit-llvm", program.source.name, "-o", path],
                cwd=path.parent)

        recipe = Path(csmith.__file__).read_text(encoding="utf-8")
        return self._cache.file(f"csmith-{seed}.ll", lambda: [*self._identity, recipe],
                                make).read_text(encoding="utf-8")

    def _output(self, build: Build, text: str) -> str:
        with tempfile.TemporaryDirectory(dir=self._work_dir) as scratch:
            module = Path(scratch) / "batch.ll"
            module.write_text(text, encoding="utf-8")
            return build.output(module)

    def _by_gcc(self, seed: int, folder: Path) -> str:
        program = csmith.generate(seed, folder, self._builds.platform, None, small=True)
        return self._builds.by_gcc().output(program.source)

    def _reference(self, batch: _Batch, level: int, dump: bool = False) -> str:
        text = batch.module(dump)

        def make(path: Path) -> None:
            try:
                if self._is_avr and batch.source == "csmith" and level == 0:
                    output = self._by_gcc(next(iter(batch.texts)), path.parent)
                else:
                    output = self._output(self.references(batch.source).reference(level), text)
            except CommandFailed as error:
                output = f"{_NO_REFERENCE}{error}"
            path.write_text(output, encoding="utf-8")

        return self._cache.file(f"llc-O{level}.txt", lambda: [*self._identity, text],
                                make).read_text(encoding="utf-8")

    def _expectations(self, batch: _Batch) -> tuple[dict[int, str], list[Result]]:
        """Returns the line of each program that has one, and the results of the others."""
        output = self._reference(batch, 0)
        lines = output.splitlines()
        if not output.startswith(_NO_REFERENCE) and len(lines) == len(batch.texts):
            return dict(zip(batch.texts, lines)), []
        if len(batch.texts) == 1:
            return {}, [self._skip(batch, "\n".join(lines[:3]))]
        (low, low_skipped), (high, high_skipped) = map(self._expectations, batch.halves())
        return low | high, low_skipped + high_skipped

    def _skip(self, batch: _Batch, reason: str) -> Result:
        """A program with no answer to compare must still compile."""
        try:
            self._output(replace(batch.ours, link=["true"], execute=["true"]), batch.module())
        except CommandFailed as error:
            return self._keep(batch, batch.module(), str(error))
        return Result(next(iter(batch.texts)), Outcome.SKIPPED, reason)

    def _compare(self, batch: _Batch, expected: dict[int, str]) -> list[Result]:
        seeds = list(batch.texts)
        try:
            lines = self._output(batch.ours, batch.module()).splitlines()
            if lines == [expected[seed] for seed in seeds]:
                return [Result(seed, Outcome.AGREES) for seed in seeds]
            suspects = [seed for seed in seeds if expected[seed] not in lines]
        except CommandFailed as error:
            if TOO_LARGE.search(error.output):
                if len(seeds) == 1:
                    return [Result(seeds[0], Outcome.SKIPPED, "it does not fit in memory")]
                return [each for half in batch.halves() for each in self._compare(half, expected)]
            named = re.findall(r"program_(\d+)", str(error))
            suspects = [seed for seed in seeds if str(seed) in named]
        if len(seeds) == 1:
            return [self._examine(batch, expected[seeds[0]])]
        rest = [seed for seed in seeds if seed not in suspects]
        parts = batch.halves()
        if suspects:
            parts = [batch.only(part) for part in [*([seed] for seed in suspects), rest] if part]
        results = [result for part in parts for result in self._compare(part, expected)]
        if all(result.outcome is Outcome.AGREES for result in results):
            results[0] = self._keep(batch, batch.module(), "its batch fails, but no part of it")
        return results

    def _examine(self, batch: _Batch, expected: str) -> Result:
        """Says what is wrong with a single program."""
        text = batch.module(dump=True)
        try:
            actual = self._output(batch.ours, text)
        except CommandFailed as error:
            return self._keep(batch, text, str(error))
        second_opinion = self._reference(batch, 2).strip()
        if actual.splitlines()[-1:] == [second_opinion] and second_opinion != expected:
            return Result(next(iter(batch.texts)), Outcome.SKIPPED,
                          "ours agrees with llc's build at -O2, and the reference does not")
        problem = (first_difference(self._reference(batch, 0, dump=True), actual)
                   or "it fails at times")
        if second_opinion != expected:
            problem += "\nllc's build at -O2 does something else again"
        return self._keep(batch, text, problem)

    def _keep(self, batch: _Batch, text: str, problem: str) -> Result:
        seed = next(iter(batch.texts))
        folder = self._work_dir / f"{batch.source}-{seed}-{self._builds.platform.name}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        module = folder / "program.ll"
        module.write_text(text, encoding="utf-8")
        account = f"{problem}\nbuilt by: {spell([*batch.ours.compile, module])}"
        return Result(seed, Outcome.FAILS, account, module, batch.ours)
