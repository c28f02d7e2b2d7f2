"""Checks that each relative link in the manual leads to a file, and to any heading it names."""

import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))
from harness.links import broken_links, links, resolves  # noqa: E402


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
        broken = broken_links(pages, ROOT)
        if broken:
            self.fail("\n".join(["these links lead nowhere:", *broken]))


if __name__ == "__main__":
    unittest.main()
