"""Checks that each relative link in the manual leads to a file, and to any heading it names."""

import collections
import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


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


class LinksTest(unittest.TestCase):
    def test_a_missing_file_or_heading_is_noticed(self) -> None:
        readme = ROOT / "README.md"
        self.assertTrue(resolves(readme, "docs/tour.md#2-chains"))
        self.assertFalse(resolves(readme, "docs/tour.md#chains"))
        self.assertFalse(resolves(readme, "docs/detour.md"))
        self.assertIn("LICENSE", [target for _, target in links(readme)])

    def test_every_relative_link_resolves(self) -> None:
        pages = [*ROOT.glob("*.md"), *(page for folder in ("docs", "examples", "tests")
                                       for page in (ROOT / folder).rglob("*.md"))]
        broken = [f"{page.relative_to(ROOT)}:{line}: {target}" for page in sorted(pages)
                  for line, target in links(page) if not resolves(page, target)]
        if broken:
            self.fail("\n".join(["these links lead nowhere:", *broken]))


if __name__ == "__main__":
    unittest.main()
