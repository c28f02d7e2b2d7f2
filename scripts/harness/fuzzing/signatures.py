"""Checks that chaindag and llc pass random signatures alike.

Each compiler builds the same module of callers and callees, under names of its own. One program
then makes every call four times, with each compiler on each side. For AVR, avr-gcc takes llc's
place.
"""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .. import ROOT
from ..commands import Command, CommandFailed, run
from ..platforms import AVR, LLC
from ..toolchain import Toolchain
from . import c_signatures, ir_signatures
from .batches import TOO_LARGE, Outcome, Result

SOURCES = {"ir-signatures": (ir_signatures.module, ".ll"),
           "c-signatures": (c_signatures.module, ".c")}
_RUN_SECONDS = 10
# In a function of the case with this seed.
_REFUSAL = re.compile(r"in function @ours_[a-z]+_(\d+): (.*(?:unsupported|not supported).*)")


class SignatureJudge:
    def __init__(self, chaindag: Path, toolchain: Toolchain, folder: Path,
                 features: Sequence[str]) -> None:
        self._chaindag, self._toolchain, self._folder = chaindag, toolchain, folder
        self._platform = toolchain.platform
        self._features = features
        self._runtime = toolchain.companion(ROOT / "tests/fuzz/signatures.c", ("-O2", "-std=gnu23"))
        self._other = "avr-gcc" if self._platform.gcc else "llc"
        self.batch_size = 20 if self._platform is AVR else 100

    def check(self, source: str, seeds: Sequence[int]) -> list[Result]:
        if not seeds:
            return []
        with tempfile.TemporaryDirectory() as name:
            results = self._check_in(Path(name), source, seeds)
        judged = {result.seed for result in results}
        rest = [seed for seed in seeds if seed not in judged]
        if results:
            return results + self.check(source, rest)
        # A tool failed without saying on which case.
        return self.check(source, rest[:len(rest) // 2]) + self.check(source, rest[len(rest) // 2:])

    def _check_in(self, folder: Path, source: str, seeds: Sequence[int]) -> list[Result]:
        """Judges as many of the seeds as one build can tell about."""
        def blame(outcome: Outcome, error: CommandFailed) -> list[Result]:
            return [self._result(source, seeds[0], outcome, str(error))] if len(seeds) == 1 else []

        try:
            ir = self._make_ir(folder, source, seeds)
        except CommandFailed as error:
            return blame(Outcome.SKIPPED, error)
        refused: list[Result] = []
        while True:
            try:
                ours = self._compile(folder, "ours", ir, [self._chaindag, "--verify"])
                break
            except CommandFailed as error:
                refusal = _REFUSAL.search(str(error))
                if not refusal:
                    return refused + ([] if refused else blame(Outcome.FAILS, error))
                refused.append(Result(int(refusal[1]), Outcome.REFUSED, refusal[2]))
                ir = _without(ir, refused[-1].seed)
        try:
            llc = self._compile_other_side(folder, ir)
        except CommandFailed as error:
            return refused or blame(Outcome.SKIPPED, error)
        try:
            output = self._run(folder, [llc, ours])
        except CommandFailed as error:
            if not TOO_LARGE.search(error.output):
                raise
            return refused or blame(Outcome.SKIPPED, error)
        skipped = {result.seed for result in refused}
        return refused + [self._judge(source, int(seed), words) for seed, words
                          in re.findall(r"case (\d+)(.*)", output)
                          if int(seed) not in skipped]

    def _make_ir(self, folder: Path, source: str, seeds: Sequence[int]) -> str:
        generate, suffix = SOURCES[source]
        text = generate(seeds, self._platform)
        if suffix == ".ll":
            return text
        (folder / "module.c").write_text(text, encoding="utf-8")
        relocation = self._platform.relocations[self._toolchain.relocation]
        run([*self._platform.clang, *relocation.clang_flags,
             *(f"-m{feature}" for feature in self._features), "-std=gnu23", "-w", "-O1",
             "-fno-strict-aliasing", "-S", "-emit-llvm", "module.c"], cwd=folder)
        return (folder / "module.ll").read_text(encoding="utf-8")

    def _compile(self, folder: Path, side: str, ir: str, compiler: Command) -> Path:
        module, code = folder / f"{side}.ll", folder / f"{side}.o"
        module.write_text(ir.replace("SIDE_", f"{side}_"), encoding="utf-8")
        flags = [*map(str, compiler[1:]), "-filetype=obj",
                 *(f"-mattr=+{feature}" for feature in self._features)]
        run(self._toolchain.codegen_command(compiler[0], module, code, flags))
        return code

    def _compile_other_side(self, folder: Path, ir: str) -> Path:
        if not self._platform.gcc:
            return self._compile(folder, "llc", ir, [LLC, *self._platform.reference_flags])
        text = (folder / "module.c").read_text(encoding="utf-8")
        (folder / "llc.c").write_text(text.replace("SIDE_", "llc_"), encoding="utf-8")
        run([*self._platform.gcc, "-O1", "-fno-strict-aliasing", "-c", "llc.c"], cwd=folder)
        return folder / "llc.o"

    def _run(self, folder: Path, objects: Sequence[Path]) -> str:
        """Returns what the program printed, even if it then crashed."""
        platform, program = self._platform, folder / "program"
        run([*platform.linker, *platform.relocations[self._toolchain.relocation].link_flags,
             *objects, self._runtime, *self._toolchain.runtime, *platform.libraries, "-o", program])
        command = ["prlimit", f"--cpu={_RUN_SECONDS}", "--core=0",
                   *self._toolchain.run_command(program)]
        output = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, encoding="utf-8", errors="replace").stdout
        if "case " not in output:
            raise CommandFailed(command, "no case ran", output)
        return output

    def _judge(self, source: str, seed: int, words: str) -> Result:
        if words == " compared end":
            return Result(seed, Outcome.AGREES)
        if not words.startswith(" compared"):
            return Result(seed, Outcome.SKIPPED, f"{self._other} disagrees with itself")
        wrong = re.findall(r"\w+-calls-\w+", words)
        wrong = [pairing.replace("llc", self._other) for pairing in wrong]
        if not words.endswith(" end"):
            wrong.append("a crash")
        return self._result(source, seed, Outcome.FAILS, f"wrong: {', '.join(wrong)}")

    def _result(self, source: str, seed: int, outcome: Outcome, account: str) -> Result:
        """Keeps the source of a failure."""
        if outcome is Outcome.FAILS:
            generate, suffix = SOURCES[source]
            kept = self._folder / f"{self._platform.name}-{source}-{seed}{suffix}"
            kept.write_text(generate([seed], self._platform), encoding="utf-8")
            account += f"\nkept: {kept}"
        return Result(seed, outcome, account)


def _without(ir: str, seed: int) -> str:
    """Makes the functions of one case do nothing."""
    return re.sub(rf"^define .*(@SIDE_[a-z]+_{seed})\(.*\n(?:.*\n)*?}}$",
                  r"define void \1() {\n  ret void\n}", ir, flags=re.MULTILINE)
