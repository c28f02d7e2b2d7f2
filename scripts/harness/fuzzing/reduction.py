"""Shrinks a module that fails, with llvm-reduce.

Cutting a program can leave it undefined, and then any two compilers may differ. So a smaller
module counts only if it has gained no `undef` or `poison`, and llc's builds at -O0 and -O2 agree.
"""

import re
import shlex
from pathlib import Path

from ..commands import CommandFailed, run, spell
from .builds import Build, Builds

# Those that make a module much smaller. The rest mostly strip attributes, at a build each.
_PASSES = "function-bodies,functions,global-variables,basic-blocks,instructions,simplify-cfg"
_TIMEOUT = 3600
_UNDEFINED = r"(^|[ (])(undef|poison)\b"


def _steps(build: Build) -> str:
    return f'{spell(build.compile)} "$module" && {spell(build.link)}'


def _output(build: Build) -> str:
    return f"{spell(build.execute)} > {build.name}.txt 2>&1"


def _compiler_fails(ours: Build, error: CommandFailed) -> list[str]:
    """The compiler must fail with the same words, whatever the numbers among them."""
    message = next(iter(str(error).splitlines()[1:]), "").rpartition(": ")[2]
    words = re.findall(r"[A-Za-z][A-Za-z ]{3,}", message)
    return [f'{spell(ours.compile)} "$module" 2> errors.txt && exit 1',
            *(f"grep -qF -- {shlex.quote(each)} errors.txt || exit 1" for each in words)]


def _outputs_differ(ours: Build, builds: Builds, undefined: int) -> list[str]:
    plain, optimised = builds.reference(0), builds.reference(2)
    return [f"[ $(grep -cE '{_UNDEFINED}' \"$module\") -le {undefined} ] || exit 1",
            f"{_steps(plain)} && {_output(plain)} || exit 1",
            f"{spell(ours.compile)} \"$module\" || exit 1",
            f"{spell(ours.link)} && {_output(ours)} && cmp -s ours.txt {plain.name}.txt && exit 1",
            f"{_steps(optimised)} && {_output(optimised)} || exit 1",
            f"cmp -s {plain.name}.txt {optimised.name}.txt || exit 1"]


def write_test(module: Path, ours: Build, builds: Builds) -> Path:
    """Writes a script that succeeds on a module which fails as this one does."""
    try:
        run([*ours.compile, module], cwd=module.parent)
        undefined = [line for line in module.read_text(encoding="utf-8").splitlines()
                     if re.search(_UNDEFINED, line)]
        checks = _outputs_differ(ours, builds, len(undefined))
    except CommandFailed as error:
        checks = _compiler_fails(ours, error)
    test = module.with_name("still-fails")
    test.write_text("\n".join(["#!/bin/sh", 'module=$(realpath "$1")',
                               'cd "$(dirname "$0")" || exit 1', *checks, "exit 0", ""]),
                    encoding="utf-8")
    test.chmod(0o755)
    return test


def reduce(module: Path, test: Path) -> Path:
    reduced = module.with_name("reduced.ll")
    run(["llvm-reduce-22", f"--test={test}", f"--delta-passes={_PASSES}", "--max-pass-iterations=2",
         "-o", reduced, module], timeout=_TIMEOUT, cwd=module.parent)
    return reduced
