"""Reads how the build compiles each source."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Flags:
    directory: str
    compiler: str
    words: tuple[str, ...]  # Without the files read and written, or any precompiled header.


def parse_command(directory: str, command: str) -> Flags:
    compiler, *words = shlex.split(command)
    kept: list[str] = []
    for word in words:
        if "cmake_pch" in word or kept[-1:] in (["-c"], ["-o"]):
            while kept and kept[-1] in ("-c", "-o", "-include", "-include-pch", "-Xclang"):
                kept.pop()
        else:
            kept.append(word)
    return Flags(directory, compiler, tuple(kept))


def read_database(build: Path) -> dict[Path, Flags]:
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    return {Path(entry["file"]).resolve(): parse_command(entry["directory"], entry["command"])
            for entry in entries if "cmake_pch" not in entry["file"]}


def read_databases(build: Path) -> dict[Path, Flags]:
    """Includes the projects that the build tests."""
    projects = [path.parent for path in sorted(build.glob("projects/*/compile_commands.json"))]
    return {source: flags for folder in [*projects, build]
            for source, flags in read_database(folder).items()}
