"""Writes random C programs with Csmith. The seed decides everything about a program."""

from dataclasses import dataclass
from pathlib import Path

from . import ROOT
from .commands import run
from .platforms import AVR, Platform
from .toolchain import Program

HEADERS = "/usr/include/csmith"


@dataclass(frozen=True)
class Flavour:
    name: str
    csmith_flags: tuple[str, ...]
    clang_flags: tuple[str, ...] = ()
    needs_int128: bool = False


_FLAVOURS = [
    Flavour("volatile", ("--volatiles", "--volatile-pointers", "--no-packed-struct")),
    Flavour("packed", ("--packed-struct", "--bitfields", "--max-struct-fields", "14")),
    # Csmith's reasoning about unions and alignment holds only for the widths that it chose.
    Flavour("int128", ("--no-unions", "--no-packed-struct"),
            ("-include", str(ROOT / "tests/corpus/csmith_int128.h")), needs_int128=True),
    Flavour("arithmetic", ("--no-pointers", "--max-expr-complexity", "14", "--max-funcs", "5")),
    Flavour("plain", ("--no-volatiles", "--inline-function")),
]

# -O2 folds much of a random program away, so the lower levels earn their turns. There are four
# entries to five flavours, so that consecutive seeds meet every pair.
_LEVELS = ["2", "1", "2", "0"]

_SMALL = ("--max-funcs", "4", "--max-block-depth", "3", "--max-array-dim", "2",
          "--max-array-len-per-dim", "5")


def generate(seed: int, folder: Path, platform: Platform, level: str | None,
             small: bool = False) -> Program:
    """Writes the seed's program into the folder. Without a level, the seed picks one."""
    flavours = [each for each in _FLAVOURS if not (platform.board and each.needs_int128)]
    flavour = flavours[seed % len(flavours)]
    if platform.board:
        level = level or platform.levels[seed // len(flavours) % len(platform.levels)]
    else:
        level = level or _LEVELS[seed % len(_LEVELS)]
    source = folder / f"csmith-{seed}.c"
    # Csmith reads this file in its working directory, or else writes the host's.
    if platform is AVR:
        (folder / "platform.info").write_text("integer size = 2\npointer size = 2\n")
        small = True
    run(["csmith", "--seed", str(seed), "--no-argc", *flavour.csmith_flags,
         *(_SMALL if small else ()), "-o", source], cwd=folder)
    flags = (f"-O{level}", "-w", "-isystem", HEADERS, *flavour.clang_flags)
    return Program(f"csmith-{seed}-{flavour.name}-O{level}", source, flags)
