// The fixed parts of the page that --view writes.

#ifndef CHAINDAG_DRIVER_VIEW_ASSETS_H_
#define CHAINDAG_DRIVER_VIEW_ASSETS_H_

#include "absl/strings/string_view.h"

namespace chaindag::driver {

inline constexpr absl::string_view kViewStyle = R"(
:root { --value: #444c56; --chain: #1f6feb; --flags: #1a7f37; --glue: #cf222e; --rule: #d0d7de;
        --volatile: #bc4c00; --lit: #ffdf5d; --reads: #fff6cc; --panel: #f6f8fa; }
* { box-sizing: border-box; }
body { margin: 0; height: 100vh; display: flex; flex-direction: column; color: #1f2328;
       background: white; font: 13px system-ui, sans-serif; }
header { display: flex; flex-wrap: wrap; gap: 6px 28px; align-items: center; padding: 8px 12px;
         border-bottom: 1px solid var(--rule); }
h1 { margin: 0; font: bold 15px monospace; overflow-wrap: anywhere; }
small { color: #656d76; font: 11px system-ui, sans-serif; }
nav, .legend { display: flex; gap: 10px; align-items: center; }
nav label { padding: 3px 8px 3px 4px; border: 1px solid var(--rule); border-radius: 6px;
            cursor: pointer; white-space: nowrap; }
nav label:has(:checked) { background: #ddf4ff; border-color: var(--chain); }
input { vertical-align: middle; }
.legend { margin-left: auto; white-space: nowrap; }
.legend i { display: inline-block; width: 20px; margin: 0 4px 3px 0; border-top: 2px solid; }
.legend b { padding: 1px 5px; font-weight: normal; border-radius: 4px; }
#zoom { width: 80px; }

main { flex: 1; display: flex; min-height: 0; }
.policies { flex: 1; display: flex; flex-direction: column; min-width: 0; }
.policy { flex: 1; display: flex; min-height: 0; }
.policy[hidden] { display: none; }
.policy:not([hidden]) ~ .policy { border-top: 2px solid var(--value); }
.column { display: flex; flex-direction: column; min-width: 0; min-height: 0;
          border-right: 1px solid var(--rule); }
.ir { width: 19%; overflow: hidden; resize: horizontal; }
.dag { flex: 5.5; }
.selected { flex: 3.5; }
.listings { flex: 8; min-width: 0; display: grid; grid-template: minmax(0, 1fr) fit-content(40%) / 3fr 2fr; }
.folds { grid-column: span 2; border-top: 1px solid var(--rule); }
h2 { margin: 0; padding: 4px 8px; font-size: 12px; background: var(--panel);
     border-bottom: 1px solid var(--rule); }
h2.name { padding: 8px 3px; writing-mode: vertical-rl; rotate: 180deg; text-align: center;
          color: white; background: var(--value); border: 0; }
h3 { margin: 4px 8px 0; font: 11px monospace; color: #656d76; }
.body { flex: 1; overflow: auto; padding: 4px 0; }
.line { padding: 1px 6px 1px 42px; text-indent: -39px; font: 11.5px monospace; tab-size: 8;
        white-space: pre-wrap; overflow-wrap: anywhere; border-left: 3px solid transparent; }
.assembly .line { tab-size: 2; }
.folds .line { font-size: 11px; }
.line.volatile { border-left-color: var(--volatile); }
.line.reads { background: var(--reads); }
.line.lit { background: var(--lit); }
.piece, .operand { cursor: pointer; }
.operand:hover { text-decoration: underline; }

svg { display: block; margin: 0 auto; }
.node path { fill: var(--panel); stroke: #8c959f; }
.node.outside path { fill: white; stroke: none; }
.node.outside text { fill: #656d76; }
.node.volatile path { fill: #ffe7d1; stroke: var(--volatile); stroke-width: 2; }
.node.reads path { fill: var(--reads); }
.node.lit path { fill: var(--lit); }
.value { color: var(--value); }
.chain { color: var(--chain); }
.flags { color: var(--flags); }
.glue { color: var(--glue); }
.edge path { stroke: currentColor; }
.edge polygon { stroke: currentColor; fill: currentColor; }
)";

inline constexpr absl::string_view kViewLegend = R"html(
<div class=legend>
<span><i class=value></i>value</span>
<span><i class=chain style="border-top-style: dashed"></i>chain</span>
<span><i class=flags></i>flags</span>
<span><i class=glue style="border-top-width: 3px"></i>glue</span>
<b style="background: #ffe7d1; border: 2px solid var(--volatile)">volatile</b>
<b style="background: var(--lit)">clicked value</b>
<b style="background: var(--reads)">its users</b>
<label>Zoom <input id=zoom type=range min=0.3 max=3 step=0.1 value=1></label>
</div>
)html";

// A piece's classes say which lines of IR it computes (c4) and reads (r4).
inline constexpr absl::string_view kViewScript = R"js(
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const linesOf = (piece) => [...piece.classList].filter((c) => /^c\d+$/.test(c)).map((c) => c.slice(1));
const boxes = all("nav input");
const zoom = document.getElementById("zoom");

// Makes each name in the text of `element` that `find` knows a way to that value.
function linkOperands(element, pattern, find) {
  const pieces = element.textContent.split(pattern).map((text, i) => {
    const source = i % 2 ? find(text) : undefined;
    if (!source || source === element) return text;
    const span = Object.assign(document.createElement("span"), {className: "operand", textContent: text});
    span.source = source;
    if (element.closest(".ir")) element.classList.add(...linesOf(source).map((line) => "r" + line));
    return span;
  });
  element.replaceChildren(...pieces);
}

const named = new Map(all(".ir .line").map((line) => [line.dataset.name, line]));
named.delete("");
for (const line of all(".ir .line")) linkOperands(line, /(%"[^"]*"|%[-\w$.]+)/, (name) => named.get(name));
for (const schedule of all(".schedule")) {
  const writers = new Map();
  for (const line of all(".line", schedule)) {
    for (const [, register] of line.textContent.matchAll(/(%\d+)(?=[.\w]*:| =)/g)) writers.set(register, line);
  }
  for (const line of all(".line", schedule)) linkOperands(line, /(%\d+)/, (name) => writers.get(name));
}
for (const title of all("svg title")) title.remove();

function reveal(piece, body) {
  const [inner, outer] = [piece.getBoundingClientRect(), body.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    body.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  if (inner.left < outer.left || inner.right > outer.right)
    body.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
}

function light(piece, clickedBody) {
  for (const old of all(".lit, .reads")) old.classList.remove("lit", "reads");
  if (!piece) return;
  piece.classList.add("lit");
  for (const line of linesOf(piece)) {
    for (const each of all(".c" + line)) each.classList.add("lit");
    for (const each of all(".r" + line)) each.classList.add("reads");
  }
  revealLit(clickedBody);
}

function revealLit(except) {
  for (const body of all(".body")) {
    const first = body.querySelector(".lit:not(.outside)") ?? body.querySelector(".reads");
    if (first && body !== except) reveal(first, body);
  }
}

// A drawing shrinks to its column's width, but not until it cannot be read.
function layOut() {
  for (const box of boxes) document.querySelector(`[data-policy=${box.value}]`).hidden = !box.checked;
  const widths = all(".policy:not([hidden]) svg").map((svg) => {
    const natural = svg.viewBox.baseVal.width * 1.15;
    return [svg, zoom.value * Math.min(natural, Math.max(svg.parentNode.clientWidth - 16, natural * 0.65))];
  });
  for (const [svg, width] of widths) Object.assign(svg.style, {width: width + "px", height: "auto"});
}

document.querySelector("main").addEventListener("click", ({target}) => {
  light(target.source ?? target.closest(".piece"), target.closest(".body"));
});
addEventListener("keydown", ({key}) => key === "Escape" && light());
addEventListener("resize", layOut);
zoom.addEventListener("input", layOut);
for (const box of boxes) box.addEventListener("change", () => { layOut(); revealLit(); });

// As in view.html#chain=serial,volatile&value=sum
const wishes = new URLSearchParams(location.hash.slice(1));
if (wishes.has("chain")) for (const box of boxes) box.checked = wishes.get("chain").split(",").includes(box.value);
layOut();
light(named.get("%" + wishes.get("value")));
)js";

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_VIEW_ASSETS_H_
