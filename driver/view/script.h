// The script of the page that --view writes.

#ifndef CHAINDAG_DRIVER_VIEW_SCRIPT_H_
#define CHAINDAG_DRIVER_VIEW_SCRIPT_H_

#include "absl/strings/string_view.h"

namespace chaindag::driver {

// markup.h says what the classes of a piece mean. The class of a block is "b3".
inline constexpr absl::string_view kViewScript = R"js(
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
// What follows the letter in each class such as "c4".
const tagsOf = (element, letter) =>
    [...element.classList].filter((c) => c[0] === letter && /^.[\d_]+$/.test(c))
        .map((c) => c.slice(1));
const main = document.querySelector("main");
const zoom = document.getElementById("zoom");
const debug = document.getElementById("debug");

// ---- Names that lead to values and blocks ----

const IR_NAME = String.raw`%"[^"]*"|%[-\w$.]+`;
const BLOCK = String.raw`(?<![\w%@.])bb\.\d+(?: \((?:in |before )?(?:${IR_NAME})\))?|\.LBB\d+_\d+`;
const blockIn = (name) => name.match(/^(?:bb\.|\.LBB\d+_)(\d+)/)?.[1];
const named = new Map(all(".ir [data-name]").map((line) => [line.dataset.name, line]));
const labels = new Map(all(".ir .heading").map(
    (line) => ["%" + line.firstChild.textContent.slice(0, -1), tagsOf(line.parentNode, "b")[0]]));

// `find` gives the piece or the block's number that a name stands for.
function link(line, names, find) {
  for (const part of line.children) {
    const text = part.textContent;
    const at = line.closest(".schedule, .allocated") ? text.indexOf(" :: (") : -1;
    const words = (at < 0 ? text : text.slice(0, at)).split(names).map((word, i) => {
      const to = i % 2 ? blockIn(word) ?? find(word) : undefined;
      if (!to || to === line) return word;
      return make("span", {className: to.nodeType ? "operand" : "target", textContent: word, to});
    });
    if (at >= 0) words.push(make("span", {className: "detail", textContent: text.slice(at)}));
    if (words.length > 1) part.replaceChildren(...words);
  }
}

function linkIr() {
  const names = RegExp(`(${IR_NAME})`);
  for (const line of all(".ir .piece")) {
    link(line, names, (name) => named.get(name) ?? labels.get(name));
    for (const {to} of all(".operand", line)) line.classList.add("r" + tagsOf(to, "c")[0]);
  }
}

function linkPolicy(row) {
  const blocks = RegExp(`(${BLOCK})`);
  const registers = RegExp(`(${BLOCK}|%\\d+)`);
  const writers = new Map();
  for (const line of all(".schedule .piece", row)) {
    for (const [, register] of line.textContent.matchAll(/(%\d+)(?=[.\w]*:| =)/g))
        writers.set(register, line);
  }
  for (const line of all(".line", row))
    link(line, line.closest(".schedule") ? registers : blocks, (name) => writers.get(name));
  for (const text of all(".piece text", row)) {
    text.to = text.textContent.match(/^(?:to|else) bb\.(\d+)/)?.[1];
    if (text.to) text.classList.add("target");
  }
}

// ---- Lighting up ----

// Brings it into view: to the middle, or a block to the top.
function reveal(element, body) {
  const [inner, outer] = [element.getBoundingClientRect(), body.getBoundingClientRect()];
  const heading = 20;
  if (element.matches(".block")) {
    body.scrollTop += inner.top - outer.top;
    return;
  }
  if (inner.top < outer.top + heading || inner.bottom > outer.bottom)
    body.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  if (inner.left < outer.left || inner.right > outer.right)
    body.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
}

function revealLit(except) {
  for (const body of all(".body")) {
    const first = [".here .lit:not(.outside)", ".lit:not(.outside)", ".here .reads",
        ".here:not(.outside)", ".reads"]
        .map((selector) => body.querySelector(selector)).find(Boolean);
    if (!first || body === except) continue;
    if (first.closest(".block")) reveal(first.closest(".block"), body);
    reveal(first, body);
  }
}

const mark = (selector, look) => all(selector).forEach((each) => each.classList.add(look));

function clear() {
  for (const old of all(".lit, .reads, .here")) old.classList.remove("lit", "reads", "here");
}

function markBlock(block) {
  mark(`.b${block}, .ir .b${wholes[block] ?? block}`, "here");
}

function revealSource(position) {
  const line = document.querySelector(`.source .s${position}`);
  if (line) reveal(line, line.closest(".body"));
}

function lightBlock(block, clickedBody) {
  clear();
  markBlock(block);
  revealLit(clickedBody);
  revealSource(all(".ir .here .piece").flatMap((line) => tagsOf(line, "s"))[0]);
}

function light(piece, clickedBody) {
  clear();
  if (!piece) return;
  piece.classList.add("lit");
  const positions = tagsOf(piece, "s");
  if (piece.closest(".source")) {
    mark(`.s${positions[0]}`, "lit");
  } else {
    for (const line of tagsOf(piece, "c")) {
      mark(".c" + line, "lit");
      mark(".r" + line, "reads");
    }
    for (const position of positions) mark(`.source .s${position}`, "lit");
  }
  const own = piece.matches(".outside") ? null : piece.closest(".block");
  const block = own ?? document.querySelector(".ir .lit")?.closest(".block");
  if (block) markBlock(tagsOf(block, "b")[0]);
  revealLit(clickedBody);
  if (!piece.closest(".source")) revealSource(positions[0]);  // Not a call that it was inlined at.
}

// ---- Which columns are shown, and how large ----

const policyBoxes = all("#policies input");
const columnBoxes = all(".input .column, .flow, .policy:first-child .column").map((column) => {
  const box = make("input", {type: "checkbox", value: column.classList[1], checked: true});
  document.getElementById("columns").appendChild(make("label"))
      .append(box, " " + column.firstChild.textContent);
  return box;
});
let alone;  // The name of a column that has the window to itself.
const linked = new Set();  // A policy is not prepared until it is shown.

function measure(drawing) {
  const svg = drawing.firstElementChild;
  const {width, height} = svg.viewBox.baseVal;
  const shrunk = svg.firstElementChild.transform.baseVal[0].matrix.a;  // By Graphviz.
  drawing.style = `--natural: ${width / shrunk}px; aspect-ratio: ${width} / ${height}`;
  // Many edges side by side need a wider column.
  const column = drawing.closest(".flow");
  if (column) column.style.flexGrow = Math.min(Math.max(width / shrunk / 22, 13), 20);
}

function layOut() {
  for (const {value, checked} of columnBoxes) {
    for (const column of all(".column." + value)) column.hidden = alone ? alone !==
        value : !checked;
  }
  for (const group of all(".stack, .shelf")) group.hidden =
      all(".column", group).every((c) => c.hidden);
  for (const box of policyBoxes) {
    const row = document.querySelector(`[data-policy=${box.value}]`);
    row.hidden = !box.checked;
    if (row.hidden || linked.has(row)) continue;
    linked.add(row);
    linkPolicy(row);
  }
  main.classList.toggle("alone", Boolean(alone));
  main.classList.toggle("comparing", policyBoxes.filter((box) => box.checked).length > 1);
  main.classList.toggle("debugging", debug.checked);
  main.style.setProperty("--zoom", zoom.value);
  main.hidden = false;
  revealLit();
}

// ---- Starting ----

main.addEventListener("click", ({target}) => {
  const body = target.closest(".body");
  const block = target.closest(".place") ?? target.closest(".heading")?.parentNode;
  if (target.matches(".column > h2")) {
    alone = alone ? undefined : target.parentNode.classList[1];
    layOut();
  } else if (typeof target.to === "string") {
    lightBlock(target.to);
  } else if (block) {
    lightBlock(tagsOf(block, "b")[0], block.matches(".outside") ? undefined : body);
  } else if (getSelection().isCollapsed) {
    light(target.to ?? target.closest(".piece"), target.to ? undefined : body);
  }
});
addEventListener("keydown", ({key}) => {
  if (key !== "Escape") return;
  if (!alone) return clear();
  alone = undefined;
  layOut();
});
zoom.addEventListener("input", layOut);
for (const box of [...policyBoxes, ...columnBoxes, debug]) box.addEventListener("change", layOut);

all(".drawing").forEach(measure);
linkIr();
main.style.setProperty("--digits", all(".source [data-line]")
    .reduce((most, line) => Math.max(most, line.dataset.line.length), 2));

// As in view.html#chain=serial,volatile&hide=source,folds&value=sum
const wishes = new URLSearchParams(location.hash.slice(1));
const hidden = (wishes.get("hide") ?? (all(".flow .place").length > 1 ? "" : "flow")).split(",");
for (const box of columnBoxes) box.checked = !hidden.includes(box.value);
if (wishes.has("chain")) for (const box of policyBoxes)
    box.checked = wishes.get("chain").split(",").includes(box.value);
layOut();
if (labels.has("%" + wishes.get("block"))) lightBlock(labels.get("%" + wishes.get("block")));
if (wishes.has("value")) light(named.get("%" + wishes.get("value")));
)js";

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_VIEW_SCRIPT_H_
