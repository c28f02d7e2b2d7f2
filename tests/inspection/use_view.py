"""Uses a page from --view in Chromium, and prints what a reader would see.

    use_view.py PAGE STEP...

The steps are:

    click COLUMN TEXT   clicks a name or a piece, and prints what lights up
    go COLUMN TEXT      clicks a block or its name, and prints the blocks that are marked
    toggle NAME         ticks or clears a policy or a column, and prints what is lit
    enlarge COLUMN      clicks its title, and prints the columns that are left
    read COLUMN         prints its pieces, and how its edges look
    list COLUMN         prints its lines and blocks, with their line numbers and loop depths
    trace COLUMN        prints each edge, by the nodes that its two ends touch
    measure page        prints whatever is clipped, and the size of the smallest letters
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
const report = (label, e, words = text(e)) => out.push(`${place(e)} ${label}: ${words}`);
const reportLit = () =>
    shown(".lit, .reads").forEach((e) => report(e.matches(".lit") ? "lit" : "reads", e));
const depth = (e) => e.closest("[class*=depth]")?.getAttribute("class").match(/depth\\d/)[0] ?? "";

// It clicks whatever lies on top at the element's start, as a mouse would.
function press(e) {
  e.scrollIntoView({block: "center", inline: "nearest"});
  const box = e.getClientRects()[0];
  document.elementFromPoint(box.x + Math.min(box.width / 2, 6), box.y + box.height / 2)
      .dispatchEvent(new MouseEvent("click", {bubbles: true}));
}

function nearestNode(edge, {x, y}) {
  const distance = (node) => {
    const box = node.getBBox();
    return Math.hypot(Math.max(box.x - x, 0, x - box.x - box.width),
                      Math.max(box.y - y, 0, y - box.y - box.height));
  };
  const nodes = [...edge.parentNode.querySelectorAll(".node")];
  return nodes.sort((a, b) => distance(a) - distance(b))[0];
}

function isClipped(e) {
  const inner = e.getBoundingClientRect();
  const outer = (e.closest("svg") ?? document.body).getBoundingClientRect();
  return inner.left < outer.left - 1 || inner.right > outer.right + 1 ||
         (e.matches(".body") && e.scrollWidth > e.clientWidth);
}

const verbs = {
  click(column, words) {
    press(shown(`.${column} .operand`).find((e) => text(e) === words) ??
          shown(`.${column} .piece`).find((e) => text(e).includes(words)));
    reportLit();
  },
  go(column, words) {
    press(shown(`.${column} :is(.target, .place)`).find((e) => text(e).includes(words)));
    for (const e of shown(".here")) {
      const [inner, outer] = [e, e.closest(".body")].map((each) => each.getBoundingClientRect());
      const inView = inner.top > outer.top - 1 && inner.top < outer.bottom;
      report(inView ? "shows" : "hides", e, text(e.querySelector(".heading") ?? e));
    }
  },
  toggle(name) {
    press(document.querySelector(`input[value=${name}]`));
    reportLit();
  },
  enlarge(column) {
    press(shown(`.${column} h2`)[0]);
    out.push("columns: " + shown(".column").map((e) => e.classList[1]).join(" "));
  },
  read(column) {
    for (const e of shown(`.${column} .piece`))
      report(e.matches(".volatile") ? "volatile" : "plain", e);
    const looks = shown(`.${column} .edge path`).map((e) => {
      const style = getComputedStyle(e);
      return `${e.parentNode.classList[1]} edge: ${style.stroke} dashes ${style.strokeDasharray}`;
    });
    out.push(...new Set(looks.sort()));
  },
  list(column) {
    for (const e of shown(`.${column} :is(.line, .place, p)`))
      out.push(`${depth(e)} ${e.dataset.line ?? ""}| ${text(e)}`);
  },
  trace(column) {
    for (const edge of shown(`.${column} .edge`)) {
      const path = edge.querySelector("path");
      const tip = edge.querySelector("polygon").points[1];
      const away = ({x, y}) => Math.hypot(x - tip.x, y - tip.y);
      const [tail] = [0, path.getTotalLength()].map((length) => path.getPointAtLength(length))
          .sort((a, b) => away(b) - away(a));
      const ends = [tail, tip].map((end) => text(nearestNode(edge, end)));
      out.push(`${edge.classList[1]}: ${ends.join(" => ")}`);
    }
  },
  measure() {
    for (const e of shown(".body, .node, .edge, label").filter(isClipped))
      out.push("clipped: " + text(e));
    const sizes = shown("svg .graph").map((e) => 10 * e.getScreenCTM().a);
    out.push(`smallest letters: ${Math.floor(Math.min(...sizes))} pixels, of ${innerWidth}`);
  },
};
try {
  for (const step of STEPS) {
    const [, verb, noun, rest] = step.match(/(\\S+) (\\S+) ?(.*)/);
    out.push("> " + step);
    verbs[verb](noun, rest);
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
    document = open_page(driven, (1920, 1080), ["--dump-dom"])
    seen = re.search(r'<pre id="seen">(.*?)</pre>', document, re.DOTALL)
    if seen is None:
        raise SystemExit("the page's script did not run")
    sys.stdout.buffer.write(html.unescape(seen[1]).encode() + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
