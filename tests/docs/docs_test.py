"""Holds the tutorial and the references to the code that they describe."""

import collections
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NOT_FOR_BACK_ENDS = {"AliasOracle", "ChainPolicy", "SchedulePriority", "Interpreter", "Streamer"}
DOCUMENTED_UNDER = {"AsmSyntax": "EmissionHooks"}


def read(path: str | Path) -> str:
    return (ROOT / path).read_text(encoding="utf-8")


def words_in_code_spans(page: str) -> set[str]:
    prose = re.sub(r"(?ms)^```.*?^```", "", page)
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", prose))))


def hooks() -> dict[str, list[str]]:
    """Returns the signatures of the virtual methods that a back end may override, by class."""
    signatures = collections.defaultdict(list)
    for header in sorted(ROOT.glob("*/include/chaindag/*/*.h")):
        code = re.sub(r"/\*(\w+)\*/", r"\1", re.sub(r"//.*", "", read(header)))
        for name, body in re.findall(r"(?ms)^class (\w+)[^;{]*\{(.*?)^\};", code):
            if name not in NOT_FOR_BACK_ENDS:
                for method in re.findall(r"\bvirtual ([^~][^;{]*)", body):
                    signatures[DOCUMENTED_UNDER.get(name, name)].append(" ".join(method.split()))
    return signatures


class DocsTest(unittest.TestCase):
    maxDiff = None

    def test_tutorial_shows_each_file_of_its_example_whole(self) -> None:
        pieces = collections.defaultdict(list)
        page = read("docs/tutorial.md")
        for name, text in re.findall(r"(?ms)^```\w+ file=(\S+)\n(.*?)^```", page):
            pieces[name].append(text)
        files = [path for path in (ROOT / "examples/tutorial").iterdir() if path.is_file()]
        self.assertCountEqual(pieces, [path.name for path in files])
        for path in files:
            with self.subTest(path.name):
                self.assertEqual("\n".join(pieces[path.name]), read(path))

    def test_readme_shows_its_example_whole(self) -> None:
        listings = re.findall(r"(?ms)^```cpp\n(.*?)^```", read("README.md"))
        self.assertIn(read("examples/jit/main.cc"), listings)

    def test_recipes_quote_their_example(self) -> None:
        quotes = re.findall(r"(?ms)^```\w+ from=(\S+)\n(.*?)^```", read("docs/recipes.md"))
        self.assertGreater(len(quotes), 5)
        for name, text in quotes:
            self.assertIn(text, read(f"examples/recipes/{name}"))

    def test_reference_names_all_of_the_vocabulary(self) -> None:
        vocabulary = re.sub(r"//.*", "", read("target/include/chaindag/target/machine.td"))
        classes_and_defs = re.findall(r"\b(?:class|def) (\w+)[ <;]", vocabulary)
        fields = re.findall(r"(?:\b(?:bit|int|string|dag|[A-Z]\w+)|>) ([A-Z]\w*) =", vocabulary)
        lists = " ".join(re.findall(r"(?s)foreach name = \[\n(.*?)\]", vocabulary))
        names = {*classes_and_defs, *fields, *re.findall(r"\w+", lists)} - {"name"}
        self.assertLessEqual({"Instr", "SpillSize", "Defs", "nvload", "splat", "ult"}, names)
        self.assertEqual(names - words_in_code_spans(read("docs/describing-a-machine.md")), set())

    def test_each_hook_has_its_signature_and_its_row(self) -> None:
        sections = dict(re.findall(r"(?ms)^## (\w+)\n(.*?)(?=^## |\Z)", read("docs/hooks.md")))
        self.assertCountEqual(sections, hooks())
        for name, signatures in hooks().items():
            with self.subTest(name):
                code = "".join(re.findall(r"(?ms)^```cpp\n(.*?)^```", sections[name]))
                shown = [" ".join(each.split()) for each in code.split(";")[:-1]]
                self.assertCountEqual(shown, signatures)
                rows = " ".join(re.findall(r"(?m)^\|([^|]*)", sections[name]))
                methods = {each.partition("(")[0].split()[-1] for each in signatures}
                self.assertEqual(methods - words_in_code_spans(rows), set())

    def test_architecture_names_every_pass(self) -> None:
        passes = set(re.findall(r'Add\(k\w+,\s*"([^"]+)"', read("codegen/pipeline.cc")))
        self.assertLessEqual({"isel", "hoist"}, passes)
        page = read("docs/architecture.md")
        self.assertEqual([name for name in sorted(passes) if f"`{name}`" not in page], [])

    def test_api_lists_every_public_header(self) -> None:
        page = read("docs/api.md")
        headers = [
            f"{path.parent.name}/{path.name}"
            for folder in ("*", "backends/*")
            for path in ROOT.glob(f"{folder}/include/chaindag/*/*.h")
        ]
        self.assertIn("builder/builder.h", headers)
        self.assertEqual([header for header in headers if header not in page], [])


if __name__ == "__main__":
    unittest.main()
