"""Runs the commands of docs/tour.md, and compares what they print with what the page shows.

With --update it rewrites the page instead. Then check that the prose still fits the dumps.
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/tour.md"
# A `console` block holds one command, and then its output.
TRANSCRIPT = re.compile(r"^```console\n\$ ([^\n]*)\n.*?^```", re.MULTILINE | re.DOTALL)


def regenerate(page: str, chaindag: Path, scratch: Path) -> str:
    folder = shutil.copytree(ROOT / "examples/demo", scratch / "demo")
    (scratch / "chaindag").symlink_to(chaindag.resolve())
    environment = {**os.environ, "PATH": f"{scratch}{os.pathsep}{os.environ['PATH']}"}

    def transcript(block: re.Match[str]) -> str:
        command = block[1]
        result = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder,
                                env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                encoding="utf-8")
        if result.returncode != 0:
            sys.exit(f"`{command}` failed:\n{result.stdout}")
        return f"```console\n$ {command}\n{result.stdout.expandtabs()}```"

    regenerated, count = TRANSCRIPT.subn(transcript, page)
    if count == 0:
        sys.exit(f"{PAGE} has no commands")
    return regenerated


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chaindag", type=Path, default=ROOT / "build/bin/chaindag")
    parser.add_argument("--update", action="store_true", help="rewrite the page's dumps")
    options = parser.parse_args()

    shown = PAGE.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        actual = regenerate(shown, options.chaindag, Path(scratch))
    sys.stdout.writelines(difflib.unified_diff(shown.splitlines(keepends=True),
                                               actual.splitlines(keepends=True), "shown", "actual"))
    if options.update:
        PAGE.write_text(actual, encoding="utf-8")
    elif actual != shown:
        sys.exit("The tour is out of date. To renew it: python3 tests/docs/tour_test.py --update")


if __name__ == "__main__":
    main()
