"""How to make IR for each machine, and how to link and run its code."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from . import ROOT
from .commands import Command

CLANG = "clang-22"
LLC = "llc-22"
ARM_GCC = "arm-none-eabi-gcc"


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
    # clang's optimisation levels that matter most here.
    levels: tuple[str, ...]
    # Where the accesses of the programs in tests/firmware can be watched from outside.
    device_address: int
    libraries: tuple[str, ...] = ("-lm",)
    usual_filetype: str = "asm"
    # clang's level for the programs whose speed is measured.
    speed_level: str = "-O2"
    clang_flags: tuple[str, ...] = ()
    # What a C++ program needs besides.
    cxx_flags: tuple[str, ...] = ()
    cxx_libraries: tuple[str, ...] = ("-lstdc++",)
    # For llc and chaindag alike.
    codegen_flags: tuple[str, ...] = ()
    # For llc alone, where it builds a reference.
    reference_flags: tuple[str, ...] = ()
    # The emulator's command for a bare-metal board. Empty when the host runs the code itself.
    board: tuple[str, ...] = ()
    # What runs a Linux program of another architecture.
    emulator: tuple[str, ...] = ()
    # The source of a host program that runs the tests, in place of `board`.
    simulator: Path | None = None
    # C files that every program is linked with.
    runtime: tuple[Path, ...] = ()
    # Set where llc's code cannot be trusted. This compiler then builds references and companions,
    # and assembles.
    gcc: tuple[str, ...] = ()

    @property
    def usual_relocation(self) -> str:
        return next(iter(self.relocations))

    @property
    def has_homogeneous_aggregates(self) -> bool:
        return self.triple.endswith("eabihf")

    @property
    def clang(self) -> tuple[str, ...]:
        return (CLANG, f"--target={self.triple}", *self.clang_flags)

    def run_command(self, executable: Path) -> Command:
        if not self.board:
            return [*self.emulator, executable]
        return [*self.board, "-semihosting", "-serial", "none", "-kernel", executable]


X86_64 = Platform(
    name="x86_64",
    triple="x86_64-pc-linux-gnu",
    relocations={
        "pic": Relocation(clang_flags=("-fPIE",), link_flags=("-pie",)),
        "static": Relocation(clang_flags=("-fno-pic",), link_flags=("-no-pie",)),
    },
    linker=(CLANG, "-fuse-ld=lld"),
    levels=("0", "2"),
    device_address=0x70000000,
    libraries=("-lm", "-latomic", "-pthread"),
)

X86_64_V3 = replace(X86_64, name="x86_64_v3", levels=("3",), clang_flags=("-march=x86-64-v3",),
                    codegen_flags=("-mcpu=x86-64-v3",), speed_level="-O3")


def host_flags() -> set[str]:
    """Returns the names by which Linux lists the features of this machine's processor."""
    return set(Path("/proc/cpuinfo").read_text(encoding="utf-8").split())


@functools.cache
def x86_processors() -> list[str]:
    """Returns one for each step in the vector instructions, as far as this machine can run them."""
    newest_flags = {"x86-64": "sse2", "core2": "ssse3", "penryn": "sse4_1", "x86-64-v2": "sse4_2",
                    "sandybridge": "avx", "x86-64-v3": "avx2"}
    return [name for name, flag in newest_flags.items() if flag in host_flags()]


S390X = Platform(
    name="s390x",
    triple="s390x-linux-gnu",
    relocations=X86_64.relocations,
    linker=("s390x-linux-gnu-gcc",),
    levels=("0", "2"),
    device_address=0x70000000,
    libraries=X86_64.libraries,
    usual_filetype="obj",
    clang_flags=("-march=z13",),
    codegen_flags=("-mcpu=z13",),
    emulator=("qemu-s390x", "-L", "/usr/s390x-linux-gnu"),
)

# For picolibc's linker script: 4 MB of flash, and 4 MB of RAM of which 512 KB are the stack.
_MEMORY_MAP = {"__flash": 0, "__flash_size": 4 << 20, "__ram": 0x20000000, "__ram_size": 4 << 20,
               "__stack_size": 512 << 10}

_PICOLIBC_HEADERS = "/usr/lib/picolibc/arm-none-eabi/include"
_CXX_HEADERS = "/usr/include/newlib/c++/12.2.1"
_CXX_FLAGS = ("-isystem", _CXX_HEADERS, "-isystem", f"{_CXX_HEADERS}/arm-none-eabi",
              "-fno-threadsafe-statics")


def _cortex_m(name: str, cpu: str, machine: tuple[str, ...], device_address: int = 0x40010000, *,
              architecture: str = "", float_abi: str = "",
              memory: Mapping[str, int] = _MEMORY_MAP) -> Platform:
    core = (f"-mcpu={cpu}", *([f"-mfloat-abi={float_abi}"] if float_abi else []))
    return Platform(
        name=name,
        triple=f"{architecture or name}-none-eabi{'hf' if float_abi == 'hard' else ''}",
        relocations={"static": Relocation()},
        linker=(ARM_GCC, *core, "-mthumb", "--specs=picolibcpp.specs", "--oslib=semihost",
                "--crt0=semihost", "-Wl,--no-enum-size-warning,-z,noexecstack",
                # A backtrace could otherwise not tell neighbours with like frames apart.
                "-Wl,--no-merge-exidx-entries",
                *(f"-Wl,--defsym={symbol}={value:#x}" for symbol, value in memory.items())),
        levels=("2", "s"),
        device_address=device_address,
        # This saves starting an assembler for every build.
        usual_filetype="obj",
        clang_flags=(*core, "-isystem", _PICOLIBC_HEADERS),
        cxx_flags=_CXX_FLAGS,
        codegen_flags=(f"-mcpu={cpu}",),
        board=("qemu-system-arm", "-M", *machine, "-display", "none", "-monitor", "none"),
    )


# The micro:bit is a true Cortex-M0, which faults on Thumb-2. It gets as much memory as the other.
THUMBV6M = _cortex_m("thumbv6m", "cortex-m0",
                     ("microbit", "-global", f"nrf51-soc.flash-size={4 << 20}",
                      "-global", f"nrf51-soc.sram-size={4 << 20}"), 0xF0000000)
THUMBV7M = _cortex_m("thumbv7m", "cortex-m3", ("mps2-an385", "-nic", "none"))
_AN386 = ("mps2-an386", "-nic", "none")
M4F = _cortex_m("m4f", "cortex-m4", _AN386, architecture="thumbv7em", float_abi="hard")
M4F_SOFTFP = _cortex_m("m4f-softfp", "cortex-m4", _AN386, architecture="thumbv7em",
                       float_abi="softfp")
M7 = _cortex_m("m7", "cortex-m7", ("mps2-an500", "-nic", "none"), architecture="thumbv7em",
               float_abi="hard")
# This board starts in the secure state, whose memory has addresses of its own. QEMU has no
# Cortex-M23, so that code runs here too.
_AN505 = ("mps2-an505", "-nic", "none")
_AN505_MEMORY_MAP = _MEMORY_MAP | {"__flash": 0x10000000, "__ram": 0x38000000}
M33 = _cortex_m("m33", "cortex-m33", _AN505, 0x48007000, architecture="thumbv8m.main",
                float_abi="hard", memory=_AN505_MEMORY_MAP)
M23 = _cortex_m("m23", "cortex-m23", _AN505, 0x48007000, architecture="thumbv8m.base",
                memory=_AN505_MEMORY_MAP)
CORTEX_M = (THUMBV6M, THUMBV7M, M4F, M4F_SOFTFP, M7, M23, M33)

_RV32_MEMORY_MAP = _MEMORY_MAP | {"__flash": 0x80000000, "__ram": 0x80400000}
_RV32_FLAGS = ("-march=rv32imac", "-mabi=ilp32")

RV32 = Platform(
    name="rv32",
    triple="riscv32-unknown-elf",
    relocations={"static": Relocation()},
    linker=("riscv64-unknown-elf-gcc", *_RV32_FLAGS, "--specs=picolibc.specs", "--oslib=semihost",
            "--crt0=semihost",
            *(f"-Wl,--defsym={symbol}={value:#x}" for symbol, value in _RV32_MEMORY_MAP.items())),
    levels=("2", "s"),
    device_address=0x80700000,
    usual_filetype="obj",
    clang_flags=(*_RV32_FLAGS, "-isystem", "/usr/lib/picolibc/riscv64-unknown-elf/include"),
    # The templates of ARM's C++ library serve, but there is no compiled part.
    cxx_flags=(*_CXX_FLAGS, "-fno-exceptions", "-fno-rtti"),
    cxx_libraries=(),
    codegen_flags=("-mattr=+m,+a,+c",),
    board=("qemu-system-riscv32", "-M", "virt", "-bios", "none", "-display", "none", "-monitor",
           "none"),
)

RV64 = Platform(
    name="rv64",
    triple="riscv64-linux-gnu",
    relocations=X86_64.relocations,
    linker=(CLANG, "--target=riscv64-linux-gnu", "-fuse-ld=lld"),
    levels=("0", "2"),
    device_address=0x70000000,
    libraries=X86_64.libraries,
    usual_filetype="obj",
    clang_flags=("-march=rv64gc",),
    codegen_flags=("-mattr=+m,+a,+f,+d,+c",),
    emulator=("qemu-riscv64", "-L", "/usr/riscv64-linux-gnu"),
)

AVR_GCC = ("avr-gcc", "-mmcu=atmega1284p")
_RUNTIME = ROOT / "tests/firmware/runtime"

AVR = Platform(
    name="avr",
    triple="avr",
    relocations={"static": Relocation()},
    linker=AVR_GCC,
    levels=("0", "2", "s"),
    device_address=0x100,
    # The usual printf leaves out reals.
    libraries=("-Wl,-u,vfprintf", "-lprintf_flt", "-lm"),
    clang_flags=("-mmcu=atmega1284p", "-nostdlibinc", "-isystem", "/usr/lib/avr/include",
                 # avr-libc's headers ask for an attribute and a built-in that clang lacks.
                 '-D__progmem__=__section__(".progmem.data")', "-D__DELAY_BACKWARD_COMPATIBLE__",
                 "-Wno-unknown-attributes"),
    codegen_flags=("-mcpu=atmega1284p",),
    board=("simavr", "-m", "atmega1284p", "-f", "16000000"),
    simulator=_RUNTIME / "avr_simulator.c",
    runtime=(_RUNTIME / "avr_start.c", _RUNTIME / "atomics.c"),
    gcc=(*AVR_GCC, "-std=gnu11", "-w", "-include", str(_RUNTIME / "avr_gcc.h")),
)

# For code that is only measured. avr-libc's headers lack much that the corpus uses.
AVR_UNLINKED = replace(
    AVR, clang_flags=("-mmcu=atmega1284p", "-nostdlibinc", "-isystem", _PICOLIBC_HEADERS, "-w"),
    gcc=(*AVR.gcc, "-isystem", _PICOLIBC_HEADERS))

PLATFORMS = {platform.name: platform for platform in
             [X86_64, X86_64_V3, S390X, *CORTEX_M, AVR, RV32, RV64]}
