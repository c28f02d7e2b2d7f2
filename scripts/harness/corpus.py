"""The real libraries, each with a driver in tests/corpus, and the kernels in benches/kernels."""

from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from . import ROOT
from .platforms import AVR, CORTEX_M, RV32, RV64, S390X, THUMBV6M, Platform
from .toolchain import Program

_C = ("-std=gnu23",)
_CXX = ("-std=gnu++14", "-w")
_BOARDS = (*CORTEX_M, AVR, RV32)
_WITHOUT_VECTORS = (*_BOARDS, S390X, RV64)


class Group(Enum):
    """Each has a mean of its own in a table."""

    TUNED = "tuned on"
    # The compiler is never tuned on these, so they show what to expect of a new program.
    HELD_OUT = "held out"
    KERNELS = "kernels"


@dataclass(frozen=True, eq=False)
class Workload:
    """A program whose one argument says how many rounds of work to do."""

    source: Path
    # Rounds that take llc's build about half a second.
    benchmark_scale: int
    clang_flags: tuple[str, ...]
    companions: tuple[Path, ...] = ()
    group: Group = Group.TUNED
    # Those whose run-time library lacks something that it needs, or that lack what it is about.
    excluded_platforms: tuple[Platform, ...] = ()

    @property
    def name(self) -> str:
        return self.source.stem

    def builds_for(self, platform: Platform) -> bool:
        return platform not in self.excluded_platforms

    def runs_on(self, platform: Platform) -> bool:
        """No library fits in AVR's memory, so there they are only measured."""
        return self.builds_for(platform) and (platform is not AVR or self.group == Group.KERNELS)

    def measured_on(self, platform: Platform) -> "Workload":
        if self.runs_on(platform):
            return self
        library_alone = _DRIVERS / "avr" / self.source.name
        return replace(self, source=library_alone) if library_alone.exists() else self

    def program(self, clang_flags: tuple[str, ...] = ("-O2",)) -> Program:
        # The host's headers come last, so that a cross build finds the libraries there and
        # its own C library first.
        flags = (*clang_flags, "-idirafter", "/usr/include", *self.clang_flags)
        return Program(self.name + clang_flags[0], self.source, flags, companions=self.companions)


_DRIVERS = ROOT / "tests/corpus"

CORPUS = {workload.name: workload for workload in [
    Workload(_DRIVERS / "duktape.c", 50, (*_C, "-isystem", "/usr/share")),
    Workload(_DRIVERS / "stb_image.c", 45, _C),
    Workload(_DRIVERS / "stb_truetype.c", 80,
             (*_C, "--embed-dir=/usr/share/fonts/truetype/dejavu")),
    Workload(_DRIVERS / "xxhash.c", 1000, _C),
    Workload(_DRIVERS / "loops.c", 4000, _C, excluded_platforms=(AVR,)),
    Workload(_DRIVERS / "vectors.c", 60000, _C, excluded_platforms=_WITHOUT_VECTORS),
    Workload(_DRIVERS / "stb_vorbis.c", 100,
             (*_C, "-w", "--embed-dir=/usr/share/sounds/freedesktop/stereo"), group=Group.HELD_OUT),
    # One member function of this release is ill-formed, and never used.
    Workload(_DRIVERS / "rapidjson.cc", 300, (*_CXX, "-fdelayed-template-parsing"),
             group=Group.HELD_OUT, excluded_platforms=(AVR,)),
    Workload(_DRIVERS / "tinyobjloader.cc", 400, _CXX, group=Group.HELD_OUT,
             excluded_platforms=_BOARDS),
    Workload(_DRIVERS / "calculator.cc", 40, _CXX, group=Group.HELD_OUT,
             excluded_platforms=(AVR, RV32)),
    Workload(_DRIVERS / "textures.c", 400, (*_C, "-w"), group=Group.HELD_OUT,
             excluded_platforms=_WITHOUT_VECTORS),
]}


def _kernel(name: str, benchmark_scale: int, uses_atomics: bool = False) -> Workload:
    folder = ROOT / "benches/kernels"
    # In so little code, where a function happens to start would outweigh what is in it.
    flags = (*_C, "-falign-functions=64", f"-I{_DRIVERS}")
    return Workload(folder / f"{name}.c", benchmark_scale, flags, (folder / f"{name}_rig.c",),
                    Group.KERNELS, (THUMBV6M,) if uses_atomics else ())


KERNELS = {workload.name: workload for workload in [
    _kernel("uart", 25000),
    _kernel("dma", 140000),
    _kernel("bitbang", 25000),
    _kernel("counters", 50000, uses_atomics=True),
    _kernel("spsc", 65000, uses_atomics=True),
    _kernel("seqlock", 120000, uses_atomics=True),
]}
