"""The command-line options that the scripts share."""

import argparse
import contextlib
import os
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from . import ROOT
from .cache import Cache
from .comparison import Comparison
from .configurations import CONFIGURATIONS
from .corpus import CORPUS, KERNELS, Workload
from .laboratory import Laboratory
from .platforms import AVR, AVR_UNLINKED, PLATFORMS, X86_64
from .tables import Report
from .toolchain import Toolchain


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def executable(text: str) -> Path:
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


def add_work_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--work-dir", type=Path, default=ROOT / "build/harness", metavar="PATH",
                        help="holds the cache and failed builds (default: build/harness)")


def add_platform(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--platform", choices=PLATFORMS, default=X86_64.name,
                        help=f"(default: {X86_64.name})")


def add_turns(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repeats", type=positive, default=3,
                        help="turns for each timed command (default: 3)")
    parser.add_argument("--update-docs", action="store_true",
                        help="also put the tables in docs/, in place of the old ones")


def compiler_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--chaindag", type=executable, default=str(ROOT / "build/bin/chaindag"),
                        metavar="PATH", help="the compiler (default: build/bin/chaindag)")
    add_work_dir(parser)
    return parser


def base_parser(description: str | None) -> argparse.ArgumentParser:
    parser = compiler_parser(description)
    add_platform(parser)
    return parser


def comparison_parser(description: str | None) -> argparse.ArgumentParser:
    parser = base_parser(description)
    parser.add_argument("-c", "--configuration", action="append", choices=[*CONFIGURATIONS, "all"],
                        help="how to run chaindag; may be repeated (default: most of them)")
    add_plugin(parser, "which adds the configuration `plugin`")
    parser.add_argument("-j", "--jobs", type=positive, default=2,
                        help="programs to check at once (default: 2)")
    return parser


def measuring_parser(description: str | None, programs: Collection[str],
                     part_names: Sequence[str]) -> argparse.ArgumentParser:
    parser = base_parser(description)
    add_program_names(parser, programs)
    parser.add_argument("--only", action="append", choices=["timed", "counted", *part_names],
                        metavar="PART", help="a part, `timed` or `counted`; may be repeated")
    add_turns(parser)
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


def workloads(options: argparse.Namespace, to_run: bool = False) -> list[Workload]:
    """Returns the chosen programs, less those that the platform cannot build or, if asked, run."""
    platform = PLATFORMS[options.platform]
    chosen = [each.measured_on(platform) for name, each in (CORPUS | KERNELS).items()
              if name in options.programs
              and (each.runs_on(platform) if to_run else each.builds_for(platform))]
    if not chosen:
        sys.exit(f"{', '.join(options.programs)} cannot be built for {platform.name}")
    return chosen


def parts(options: argparse.Namespace, timed: Sequence[str], counted: Sequence[str],
          usual: Collection[str], impossible: Collection[str]) -> list[str]:
    """Returns the parts that --only names, where `timed` and `counted` mean the usual ones."""
    only = options.only or ["timed", "counted"]
    if refused := [name for name in only if name in impossible]:
        sys.exit(f"`{refused[0]}` cannot be measured with this platform and these options")
    return [name for kind, names in (("timed", timed), ("counted", counted)) for name in names
            if name in only or (kind in only and name in usual and name not in impossible)]


def report(options: argparse.Namespace, documented_programs: Collection[str]) -> Report:
    if options.update_docs and set(options.programs) != set(documented_programs):
        sys.exit("--update-docs needs the default programs")
    return Report(options.platform, options.update_docs)


@contextlib.contextmanager
def laboratory(options: argparse.Namespace) -> Iterator[Laboratory]:
    platform, folder = PLATFORMS[options.platform], work_dir(options)
    if platform is AVR:
        platform = AVR_UNLINKED
    toolchain = Toolchain(platform, platform.usual_relocation, Cache(folder / "cache"))
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        yield Laboratory(toolchain, Path(scratch), options.repeats)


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
