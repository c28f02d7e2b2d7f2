"""How to make IR for each machine, and how to link and run its code."""

from collections.abc import Mapping
from dataclasses import dataclass

CLANG = "clang-22"
LLC = "llc-22"


@dataclass(frozen=True)
class Relocation:
    """What a relocation model asks of the front end and the linker."""

    clang_flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Platform:
    name: str
    triple: str
    # Keyed by llc's name for the model. The first is the platform's usual one.
    relocations: Mapping[str, Relocation]
    linker: tuple[str, ...]
    libraries: tuple[str, ...] = ("-lm",)
    clang_flags: tuple[str, ...] = ()
    # For llc and chaindag alike.
    codegen_flags: tuple[str, ...] = ()
    # The words before the executable's path, when the host cannot run it.
    emulator: tuple[str, ...] = ()

    @property
    def usual_relocation(self) -> str:
        return next(iter(self.relocations))

    @property
    def clang(self) -> tuple[str, ...]:
        return (CLANG, f"--target={self.triple}", *self.clang_flags)


X86_64 = Platform(
    name="x86_64",
    triple="x86_64-pc-linux-gnu",
    relocations={
        "pic": Relocation(clang_flags=("-fPIE",), link_flags=("-pie",)),
        "static": Relocation(clang_flags=("-fno-pic",), link_flags=("-no-pie",)),
    },
    linker=(CLANG, "-fuse-ld=lld"),
    libraries=("-lm", "-latomic", "-pthread"),
)

PLATFORMS = {platform.name: platform for platform in [X86_64]}
