"""The real libraries that we compile, each through a driver in tests/corpus."""

from dataclasses import dataclass

from . import ROOT
from .toolchain import Program


@dataclass(frozen=True)
class Library:
    name: str
    # Rounds of work that take llc's build between half a second and a second.
    benchmark_scale: int
    clang_flags: tuple[str, ...] = ()

    def program(self, clang_flags: tuple[str, ...] = ("-O2",),
                arguments: tuple[str, ...] = ()) -> Program:
        # The host's headers come last, so that a cross build finds the libraries there and
        # its own C library first.
        flags = (*clang_flags, "-std=gnu23", "-idirafter", "/usr/include", *self.clang_flags)
        return Program(self.name + clang_flags[0], ROOT / "tests/corpus" / f"{self.name}.c", flags,
                       arguments)


CORPUS = {library.name: library for library in [
    Library("duktape", 80, ("-isystem", "/usr/share")),
    Library("stb_image", 65),
    Library("stb_truetype", 120, ("--embed-dir=/usr/share/fonts/truetype/dejavu",)),
    Library("xxhash", 1800),
]}
