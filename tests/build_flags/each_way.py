"""Builds a program in each way that chaindag offers, runs it, and compares it with clang's own.

For each platform it prints what all the builds printed, for FileCheck to read.
"""

import argparse
import difflib
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness.platforms import PLATFORMS, Platform

# The tool's assembly, the tool's object at -O0, and the plugin's object.
WAYS = ("text", "unoptimised", "plugin")


def run(command: Sequence[str | Path], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, encoding="utf-8", stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, timeout=300)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(map(str, command))} gave {done.returncode}:\n{done.stdout}")
    return done.stdout


class Trial:
    def __init__(self, chosen: argparse.Namespace, platform: Platform) -> None:
        self.chosen = chosen
        self.platform = platform

    def compile(self, way: str, part: int, folder: Path) -> str:
        chosen, platform = self.chosen, self.platform
        clang = [*platform.clang, "-O2", "-fPIE", f"-DPART={part}", "-Wno-override-module",
                 *shlex.split(chosen.flags), "-c", chosen.source]
        output = f"part{part}.o"
        if way == "clang":
            run([*clang, *shlex.split(chosen.reference_flags), "-o", output], folder)
        elif way == "plugin":
            run([*clang, f"-fpass-plugin={chosen.plugin}", "-Xclang=-mllvm",
                 "-Xclang=-chaindag-strict", "-o", output], folder)
        else:
            # --coverage names its files after the output.
            run([*clang, "-emit-llvm", "-o", output], folder)
            (folder / output).rename(folder / "a.bc")
            tool = [chosen.chaindag, "--verify", *platform.codegen_flags, "a.bc"]
            if way == "text":
                run([*tool, "-o", "a.s"], folder)
                run([*platform.clang, "-c", "a.s", "-o", output], folder)
            else:
                run([*tool, "-O0", "-filetype=obj", "-o", output], folder)
        return output

    def output(self, ways: Sequence[str]) -> str:
        """Of the program whose parts are built in these ways."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            objects = [self.compile(way, part + 1, folder) for part, way in enumerate(ways)]
            run([*self.platform.linker, *objects, *shlex.split(self.chosen.link), "-lm", "-o",
                 "program"], folder)
            printed = run(self.platform.run_command(folder / "program"), folder)
            return printed + run(["sh", "-c", self.chosen.then], folder)

    def check(self) -> str:
        builds = [[way] for way in WAYS if way != "plugin" or self.chosen.plugin]
        if self.chosen.two_parts:
            builds = [pair for [way] in builds for pair in ([way, "clang"], ["clang", way])]
        if not self.chosen.without_clang:
            builds.insert(0, ["clang"] * len(builds[0]))
        expected = self.output(builds[0])
        for ways in builds[1:]:
            if (printed := self.output(ways)) != expected:
                sys.exit("".join(difflib.unified_diff(
                    expected.splitlines(True), printed.splitlines(True),
                    f"{self.platform.name} {builds[0]}", f"{self.platform.name} {ways}")))
        return expected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--chaindag", type=Path, required=True)
    parser.add_argument("--plugin", type=Path)
    parser.add_argument("--on", default="x86_64,s390x,rv64", help="the platforms")
    parser.add_argument("--flags", default="", help="for clang")
    parser.add_argument("--reference-flags", default="", help="more, for clang's own build")
    parser.add_argument("--link", default="", help="for the linker")
    parser.add_argument("--then", default="", help="a command whose output counts too")
    parser.add_argument("--two-parts", action="store_true",
                        help="compile it with PART as 1 and as 2, and leave each to clang in turn")
    parser.add_argument("--without-clang", action="store_true",
                        help="only compare chaindag's builds with each other")
    chosen = parser.parse_args()
    for name in chosen.on.split(","):
        print(f"on {name}\n{Trial(chosen, PLATFORMS[name]).check()}", end="")


if __name__ == "__main__":
    main()
