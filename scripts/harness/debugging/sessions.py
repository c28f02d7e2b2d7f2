"""Compares what gdb prints for unoptimised code with what it prints for llc's build.

A line of the source that ends in `// stop` gets a breakpoint, where gdb prints every frame with
its variables. A line `// gdb: COMMAND` is run at the last stop.
"""

import difflib
import re
import shutil
from pathlib import Path

from ..commands import run
from ..platforms import LLC, X86_64, Platform
from ..toolchain import Program, Toolchain
from .gdb import debug

_BEGIN, _END = "<<<<", ">>>>"
_RUSTC = ("rustc", "--edition=2021", "-g", "-Cpanic=abort")


def obstacle(source: Path, platform: Platform) -> str | None:
    """Says why the session cannot be had here, if it cannot."""
    if source.suffix == ".cc" and not platform.cxx_libraries:
        return "this platform has no C++ library"
    if source.suffix != ".rs":
        return None
    if platform is not X86_64:
        return "Rust is built only for the host"
    about = run(["rustc", "-vV"]) if shutil.which("rustc") else ""
    version = re.search(r"LLVM version: (\d+)", about)
    if not version or int(version[1]) > int(LLC.rpartition("-")[2]):
        return f"there is no rustc whose IR {LLC} reads"
    return None


def _module(toolchain: Toolchain, source: Path, version: int, scratch: Path) -> Path:
    if source.suffix != ".rs":
        flags = ("-O0", f"-gdwarf-{version}", "-fno-exceptions", "-w")
        return toolchain.module(Program(source.stem, source, flags))
    module = scratch / "rust.ll"
    run([*_RUSTC, f"-Cdwarf-version={version}", "--crate-type=lib", "--emit=llvm-ir", source,
         "-o", module])
    return module


def _link(toolchain: Toolchain, source: Path, code: Path, executable: Path) -> None:
    if source.suffix != ".rs":
        toolchain.link(Program(source.stem, source), code, executable)
        return
    main = executable.with_suffix(".rs")
    main.write_text('extern "C" { fn session(); }\nfn main() { unsafe { session() } }\n')
    run([*_RUSTC, f"-Clink-arg={code}", main, "-o", executable])


def _commands(source: Path) -> list[str]:
    lines = source.read_text(encoding="utf-8").splitlines()
    stops = [number for number, line in enumerate(lines, 1) if line.endswith("// stop")]
    own = [line.removeprefix("// gdb: ") for line in lines if line.startswith("// gdb: ")]
    # Above a Rust session there is the library's start-up code.
    frames = "bt full 2" if source.suffix == ".rs" else "bt full"
    return [*(f"tbreak {source.name}:{number}" for number in stops), "continue", f"echo {_BEGIN}",
            frames, *["continue", frames] * (len(stops) - 1), *own, f"echo {_END}"]


def _without_addresses(tool: str, transcript: str) -> list[str]:
    """Whether a frame shows its address depends on where the rows of the line table begin."""
    text = re.sub(r"0x[0-9a-f]+ in ", "", transcript.partition(_BEGIN)[2])
    # gdb 13 says this of llc's build, which has no .debug_aranges.
    if tool == LLC:
        text = re.sub(r"warning: \(.* but not in symtab\.\)\n", "", text)
    return re.sub(r"0x[0-9a-f]{3,}", "ADDRESS", text.partition(_END)[0]).splitlines()


def check(chaindag: Path, toolchain: Toolchain, source: Path, version: int,
          scratch: Path) -> str | None:
    """Returns the difference, if there is one."""
    module = _module(toolchain, source, version, scratch)
    transcripts = []
    for tool in (LLC, str(chaindag)):
        flags: list[str] = [] if tool == LLC else ["--verify"]
        executable = scratch / Path(tool).name
        code = executable.with_suffix(".o")
        command = toolchain.codegen_command(tool, module, code, [*flags, "-filetype=obj"])
        run(["-O0" if word == "-O2" else word for word in command])
        _link(toolchain, source, code, executable)
        transcript = debug(toolchain.platform, executable, _commands(source))
        if _END not in transcript:
            return f"the session with the build of {tool} broke off:\n{transcript[-2000:]}"
        transcripts.append(_without_addresses(tool, transcript))
    run(["llvm-dwarfdump-22", "--verify", code])
    return "\n".join(difflib.unified_diff(transcripts[0], transcripts[1], "llc", "chaindag", n=1,
                                          lineterm="")) or None
