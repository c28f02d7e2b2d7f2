"""Uses a page from --view in Chromium, and prints what a reader would see.

    use_view.py PAGE STEP...

A step is `click COLUMN TEXT`, `toggle POLICY` or `read COLUMN`.
"""

import html
import json
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from harness.browser import open_page  # noqa: E402

DRIVER = """<script>{
const out = [];
const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((e) => e.getBoundingClientRect().width);
const text = (e) => e.textContent.trim().replace(/\\s+/g, " ");
const place = (e) =>
    [e.closest(".policy")?.dataset.policy, e.closest(".column").classList[1]].join(" ").trim();
// It clicks whatever lies on top at the element's middle, as a mouse would.
function press(e) {
  e.scrollIntoView({block: "nearest", inline: "nearest"});
  const box = e.getBoundingClientRect();
  document.elementFromPoint(box.x + Math.min(box.width / 2, 6), box.y + box.height / 2)
      .dispatchEvent(new MouseEvent("click", {bubbles: true}));
}
try {
  for (const step of STEPS) {
    const [, verb, noun, rest] = step.match(/(\\S+) (\\S+) ?(.*)/);
    out.push("> " + step);
    if (verb === "toggle") press(document.querySelector(`input[value=${noun}]`));
    if (verb === "click") {
      press(shown(`.${noun} .operand`).find((e) => text(e) === rest) ??
            shown(`.${noun} .piece`).find((e) => text(e).includes(rest)));
    }
    const report = (label, e) => out.push(`${place(e)} ${label}: ${text(e)}`);
    if (verb === "read") {
      for (const e of shown(`.${noun} .piece`))
        report(e.matches(".volatile") ? "volatile" : "plain", e);
      const looks = shown(`.${noun} .edge path`).map((e) => {
        const style = getComputedStyle(e);
        return `${e.parentNode.classList[1]} edge: ${style.stroke} dashes ${style.strokeDasharray}`;
      });
      out.push(...new Set(looks.sort()));
    } else {
      for (const e of shown(".lit, .reads")) report(e.matches(".lit") ? "lit" : "reads", e);
    }
  }
} catch (error) {
  out.push("error: " + error);
}
out.push("title: " + document.title, "scripts: " + document.scripts.length,
         "outside: " + document.querySelectorAll("[src], [href], [*|href], img, link").length);
document.body.append(
    Object.assign(document.createElement("pre"), {id: "seen", textContent: out.join("\\n")}));
}</script>"""


def main(page: Path, steps: list[str]) -> None:
    driven = page.with_suffix(".driven.html")
    driven.write_bytes(page.read_bytes() + DRIVER.replace("STEPS", json.dumps(steps)).encode())
    document = open_page(driven, (1600, 1000), ["--dump-dom"])
    seen = re.search(r'<pre id="seen">(.*?)</pre>', document, re.DOTALL)
    if seen is None:
        raise SystemExit("the page's script did not run")
    sys.stdout.buffer.write(html.unescape(seen[1]).encode() + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
