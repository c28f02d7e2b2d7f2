"""Follows the relative links of Markdown pages."""

import collections
import re
from collections.abc import Iterable, Iterator
from pathlib import Path


def prose(page: Path) -> str:
    """Returns the page with its code blocks blanked, so that its lines keep their numbers."""
    return re.sub(r"(?ms)^ *```.*?^ *```", lambda block: "\n" * block[0].count("\n"),
                  page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """Returns the names that GitHub gives to the page's headings."""
    seen: collections.Counter[str] = collections.Counter()
    names = set()
    for heading in re.findall(r"(?m)^#+ (.*)", prose(page)):
        text = re.sub(r"\]\(.*?\)", "", heading).lower()
        name = re.sub(r"[^\w -]", "", text).replace(" ", "-")
        names.add(f"{name}-{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return names


def links(page: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(prose(page).splitlines(), start=1):
        for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", line)):
            if not re.match(r"\w+:", target):
                yield number, target


def resolves(page: Path, target: str) -> bool:
    name, _, anchor = target.partition("#")
    path = page.parent / name if name else page
    return path.exists() and (not anchor or path.suffix == ".md" and anchor in anchors(path))


def broken_links(pages: Iterable[Path], root: Path) -> list[str]:
    return [f"{page.relative_to(root)}:{line}: {target}" for page in sorted(pages)
            for line, target in links(page) if not resolves(page, target)]
