"""The command-line options that the scripts share."""

import argparse
import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from . import ROOT
from .comparison import Comparison
from .configurations import CONFIGURATIONS
from .platforms import PLATFORMS, X86_64


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _executable(text: str) -> Path:
    path = Path(text).resolve()
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise argparse.ArgumentTypeError(f"{text} is not an executable; build it first")
    return path


def _library(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no {text}; build it first")
    return Path(text).resolve()


def add_plugin(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--plugin", type=_library, metavar="PATH",
                        help=f"chaindag-plugin.so, {purpose}")


def compiler_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--chaindag", type=_executable, default=str(ROOT / "build/bin/chaindag"),
                        metavar="PATH", help="the compiler (default: build/bin/chaindag)")
    parser.add_argument("--work-dir", type=Path, default=ROOT / "build/harness", metavar="PATH",
                        help="holds the cache and failed builds (default: build/harness)")
    return parser


def base_parser(description: str | None) -> argparse.ArgumentParser:
    parser = compiler_parser(description)
    parser.add_argument("--platform", choices=PLATFORMS, default=X86_64.name,
                        help=f"(default: {X86_64.name})")
    return parser


def comparison_parser(description: str | None) -> argparse.ArgumentParser:
    parser = base_parser(description)
    parser.add_argument("-c", "--configuration", action="append", choices=[*CONFIGURATIONS, "all"],
                        help="how to run chaindag; may be repeated (default: most of them)")
    add_plugin(parser, "which adds the configuration `plugin`")
    parser.add_argument("-j", "--jobs", type=positive, default=2,
                        help="programs to check at once (default: 2)")
    return parser


def add_program_names(parser: argparse.ArgumentParser, names: Collection[str]) -> None:
    # `choices` would reject an empty list before Python 3.12.
    def known(name: str) -> str:
        if name not in names:
            raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(names)}")
        return name

    parser.add_argument("programs", nargs="*", type=known, default=list(names), metavar="PROGRAM",
                        help=f"any of {', '.join(names)} (default: all)")


def add_levels(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("-O", dest="levels", action="append", choices=list("0123sz"),
                        help=f"clang's optimisation level; may be repeated (default: {default})")


def add_schedule_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=positive, default=1,
                        help="for the random scheduler (default: 1)")


def work_dir(options: argparse.Namespace) -> Path:
    folder: Path = options.work_dir.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def comparison(options: argparse.Namespace, default_names: Sequence[str] = ()) -> Comparison:
    platform = PLATFORMS[options.platform]
    distinct = [name for name, each in CONFIGURATIONS.items()
                if not each.is_redundant_on(platform) and (options.plugin or not each.in_clang)]
    names = options.configuration or default_names or [
        name for name in distinct if CONFIGURATIONS[name].by_default]
    if "all" in names:
        names = distinct
    if "plugin" in names and not options.plugin:
        sys.exit("the configuration `plugin` needs --plugin")
    return Comparison(options.chaindag, platform,
                      [CONFIGURATIONS[name] for name in names], work_dir(options),
                      plugin=options.plugin)
