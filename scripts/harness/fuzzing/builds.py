"""The commands that build and run a module, with either compiler."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import ROOT, csmith
from ..commands import Command, run
from ..platforms import AVR, LLC, Platform
from ..toolchain import Toolchain

RUNTIME = ROOT / "tests/fuzz/runtime.c"
_EXCEPTIONS = ROOT / "tests/fuzz/exceptions.cc"
_BOARD_ATOMICS = ROOT / "tests/firmware/runtime/atomics.c"
# In processor time, which a busy machine does not stretch.
_REFERENCE_SECONDS = 1
_OUR_SECONDS = 4
_COMPILE_SECONDS = 60


@dataclass(frozen=True)
class Build:
    """One way from a module to what it prints. It works in the current directory."""

    name: str
    compile: Command
    link: Command
    execute: Command

    def output(self, module: Path) -> str:
        run([*self.compile, module], cwd=module.parent)
        run(self.link, cwd=module.parent)
        lines = run(self.execute, cwd=module.parent).splitlines(keepends=True)
        return "".join(line for line in lines if not line.startswith("qemu-system-arm: warning"))


def _limited(seconds: int, command: Command) -> Command:
    return ["prlimit", f"--cpu={seconds}", "--core=0", *command]


def _options(seed: int, platform: Platform) -> list[str]:
    chance = random.Random(f"options {seed}")
    choices = [
        ["", "", "", "", "--chain=volatile", "--chain=serial", "--alias-oracle=basic"],
        ["", f"--random-schedule={seed + 1}"],
        ["", "", "", "--max-registers=4", "--max-registers=6"],
        ["", "", "--post-ra-sched=off", "--post-ra-sched=standard", "--post-ra-sched=late"],
    ]
    if platform is AVR:
        choices.append(["", "", "", "-O0"])
    return [option for each in choices if (option := chance.choice(each))]


class Builds:
    def __init__(self, chaindag: Path, toolchain: Toolchain, throws: bool = False) -> None:
        self._chaindag, self._throws = chaindag, throws
        self.platform: Platform = toolchain.platform
        sources = dict.fromkeys([RUNTIME, *[_BOARD_ATOMICS] * bool(self.platform.board),
                                 *self.platform.runtime])
        self._runtime = [toolchain.companion(source, ("-O2", "-std=gnu23")) for source in sources]
        if throws:
            self._runtime.append(toolchain.companion(_EXCEPTIONS, ("-O2",)))
        self._toolchain = toolchain

    def reference(self, level: int) -> Build:
        return self._build(f"llc-O{level}", [LLC, f"-O{level}", *self.platform.reference_flags],
                           self.platform.usual_relocation, _REFERENCE_SECONDS)

    def by_gcc(self) -> Build:
        """For Csmith's source. It does not optimise, so that ours needs little more time."""
        build = self._build("gcc", [], self.platform.usual_relocation, _REFERENCE_SECONDS)
        return replace(build, compile=[*self.platform.gcc, "-O0", "-isystem", csmith.HEADERS, "-c",
                                       "-o", "gcc.o", "-x", "c"])

    def ours(self, seed: int) -> Build:
        chance = random.Random(seed)
        relocation = chance.choice(list(self.platform.relocations))
        # The two kinds of output take different routes where gcc assembles, and for exceptions.
        filetype = chance.choice(["asm", "obj"]) if self.platform.gcc or self._throws else "obj"
        compiler: Command = [self._chaindag, "-O2", "--verify", *_options(seed, self.platform)]
        return self._build("ours", compiler, relocation, _OUR_SECONDS, filetype)

    def identity(self) -> Sequence[str]:
        """What a reference's output depends on, besides the module."""
        return [self.platform.name, run([LLC, "--version"]), *(each.name for each in self._runtime)]

    def _build(self, name: str, compiler: Command, relocation: str, seconds: int,
               filetype: str = "obj") -> Build:
        platform = self.platform
        code = f"{name}.o" if filetype == "obj" else f"{name}.s"
        return Build(
            name,
            _limited(_COMPILE_SECONDS,
                     [*compiler, f"-mtriple={platform.triple}", *platform.codegen_flags,
                      f"-relocation-model={relocation}", f"-filetype={filetype}", "-o", code]),
            [*platform.linker, *platform.relocations[relocation].link_flags, code,
             *self._runtime, *(platform.cxx_libraries if self._throws else ()),
             *platform.libraries, "-o", name],
            _limited(seconds, [str(word) if word != Path(name) else f"./{name}"
                               for word in self._toolchain.run_command(Path(name))]))
