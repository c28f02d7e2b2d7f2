"""Fails if the work of compiling one block grows much faster than the block.

Usage: growth.py CHAINDAG SCRATCH. Work is counted in instructions, so it does not vary from
run to run. The order checker is on, and is held to the same bound.
"""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

SMALL = 400
GROWTH = 8
MOST_WORK = 12


def stores(i: int) -> str:
    """Stores to neighbouring words, none of which waits for another."""
    return (f"%at{i} = getelementptr i32, ptr %p, i32 {i}\n"
            f"%v{i + 1} = add i32 %v{i}, {i}\nstore i32 %v{i + 1}, ptr %at{i}\n")


def joins(i: int) -> str:
    """Loads that wait side by side, and now and then a store that joins them."""
    return (f"%at{i} = getelementptr i32, ptr %p, i32 {i}\n%x{i} = load i32, ptr %at{i}\n"
            f"%v{i + 1} = xor i32 %v{i}, %x{i}\n"
            + (f"store i32 %v{i + 1}, ptr %q\n" if i % 5 == 0 else ""))


def selects(i: int) -> str:
    """Loads that may fold into selects, each at the end of all that went before."""
    return (f"%at{i} = getelementptr i32, ptr %p, i32 {i}\n%x{i} = load i32, ptr %at{i}\n"
            f"%y{i} = load volatile i32, ptr %q\n%c{i} = icmp slt i32 %v{i}, %y{i}\n"
            f"%v{i + 1} = select i1 %c{i}, i32 %x{i}, i32 %v{i}\n")


def calls(i: int) -> str:
    return f"%v{i + 1} = call i32 @g(i32 %v{i}, i32 {i})\n"


SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__: shape for shape in (stores, joins, selects, calls)}


def work(chaindag: str, shape: str, scratch: str, size: int) -> int:
    source = Path(f"{scratch}.ll")
    source.write_text("declare i32 @g(i32, i32)\ndefine i32 @f(ptr %p, ptr %q, i32 %v0) {\n"
                      + "".join(map(SHAPES[shape], range(size))) + f"ret i32 %v{size}\n}}\n")
    report = Path(f"{scratch}.count")
    subprocess.run(["valgrind", "--quiet", "--tool=cachegrind", "--cache-sim=no",
                    f"--cachegrind-out-file={report}", chaindag, "-mtriple=x86_64-pc-linux-gnu",
                    "--verify-order", source, "-o", f"{scratch}.s"], check=True)
    return int(re.findall(r"^summary: (\d+)", report.read_text(), re.MULTILINE)[0])


def main() -> None:
    chaindag, scratch = sys.argv[1:]
    start = work(chaindag, "joins", scratch, 1)
    for shape in SHAPES:
        small, large = (work(chaindag, shape, scratch, size) for size in (SMALL, SMALL * GROWTH))
        ratio = (large - start) / (small - start)
        print(f"{GROWTH} times the {shape} take {ratio:.1f} times the work", flush=True)
        if ratio > MOST_WORK:
            sys.exit(f"that is more than {MOST_WORK}")


if __name__ == "__main__":
    main()
