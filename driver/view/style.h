// The style sheet of the page that --view writes.

#ifndef CHAINDAG_DRIVER_VIEW_STYLE_H_
#define CHAINDAG_DRIVER_VIEW_STYLE_H_

#include "absl/strings/string_view.h"

namespace chaindag::driver {

inline constexpr absl::string_view kViewStyle = R"css(
:root { --value: #444c56; --chain: #1f6feb; --flags: #1a7f37; --glue: #cf222e; --loop: #8250df;
        --rule: #d0d7de; --dim: #656d76; --volatile: #bc4c00; --lit: #ffdf5d; --reads: #fff6cc;
        --panel: #f6f8fa; --shade: #eef1f4; --gutter: 0px; }
.depth1 { --shade: #f0e7ff; }
.depth2 { --shade: #dfccfc; }
.depth3 { --shade: #cbaff7; }
.depth4 { --shade: #b994f2; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; height: 100vh; display: flex; flex-direction: column; color: #1f2328;
       background: white; font: 13px system-ui, sans-serif; }

header, footer { display: flex; flex-wrap: wrap; gap: 4px 24px; align-items: center;
    padding: 6px 12px; }
header { border-bottom: 1px solid var(--rule); }
footer { border-top: 1px solid var(--rule); padding-block: 3px; font-size: 12px; }
h1 { margin: 0; font: bold 15px monospace; overflow-wrap: anywhere; }
small { color: var(--dim); font: 11px system-ui, sans-serif; }
nav, .legend { display: flex; flex-wrap: wrap; gap: 4px 6px; align-items: center; }
#columns { margin-left: auto; }
nav label { padding: 2px 7px 2px 2px; border: 1px solid var(--rule); border-radius: 6px;
            cursor: pointer; white-space: nowrap; }
nav label:has(:checked) { background: #ddf4ff; border-color: var(--chain); }
input { vertical-align: middle; margin-block: 2px; }
.legend { margin-right: auto; column-gap: 12px; white-space: nowrap; }
.legend i { display: inline-block; width: 20px; margin: 0 4px 3px 0; border-top: 2px solid; }
.legend b { padding: 1px 5px; font-weight: normal; border-radius: 4px; }
#zoom { width: 100px; }

main, .policy, .shelf, .stack, .column { flex: 1; display: flex; min-width: 0; min-height: 0; }
.stack, .column { flex-direction: column; }
.column { border-right: 1px solid var(--rule); }
.input { flex: 20; }
.flow { flex: 13; }
.policies { flex: 71; }
.dag { flex: 20; }
.selected { flex: 16; }
.listings { flex: 35; }
.code { flex: 5; }
.assembly { flex: 4; }
.ir { flex: 3; }
.source { flex: 0 1 auto; max-height: 45%; }
.folds { flex: 0 1 auto; max-height: 22%; }
.comparing .folds { max-height: 40%; }
[hidden] + .folds, .source:has(+ [hidden]) { flex: 1; max-height: none; }
.policy:not([hidden]) ~ .policy { border-top: 2px solid var(--value); }
h2 { margin: 0; padding: 3px 8px; font-size: 12px; background: var(--panel);
     border-bottom: 1px solid var(--rule); }
.column + .column.ir, .allocated, .folds { border-top: 1px solid var(--rule); }
.column > h2 { cursor: zoom-in; }
.alone .column > h2 { cursor: zoom-out; }
h2.name { padding: 8px 3px; writing-mode: vertical-rl; rotate: 180deg; text-align: center;
          color: white; background: var(--value); border: 0; }
.body { flex: auto; overflow: auto; scrollbar-width: thin; scrollbar-gutter: stable; }

.line { position: relative; padding: 1px 4px 1px calc(var(--gutter) + 30px); text-indent: -28px;
        font: 11px monospace; tab-size: 9; white-space: pre-wrap; overflow-wrap: anywhere;
        border-left: 3px solid transparent; }
.numbered :is(.source, .ir, .schedule, .allocated, .assembly) {
    --gutter: calc(var(--digits) * 6px); }
.column:not(.folds) [data-line]::before { content: attr(data-line); position: absolute; left: 0;
    top: 2px;
        width: var(--gutter); text-indent: 0; text-align: right; font-size: 9px; color: #8c959f; }
.source .line { min-height: 15px; tab-size: 4; color: var(--dim);
        padding-left: calc(var(--gutter) + 36px + min(var(--indent, 0px), 35%)); }
.assembly .line { padding-left: calc(var(--gutter) + 12px); text-indent: -10px; }
.source .piece { color: inherit; }
.source p { margin: 4px 8px; color: var(--volatile); overflow-wrap: anywhere; }
.skips { border-top: 1px dashed var(--rule); }
.note, .detail { color: var(--dim); font-weight: normal; }
.note { display: inline-block; text-indent: 0; }
.assembly .note { font-size: 10px; }
.debug { display: none; }
.debugging .debug { display: block; }
.line.heading, .source .line.title { --gutter: 0px; position: sticky; top: 0; z-index: 1;
    padding-block: 2px;
        font-weight: bold; color: inherit; background: var(--shade); }
.block { border-left: 4px solid var(--shade); padding-bottom: 3px; }
.block.here { border-left-color: var(--chain); }
.line.volatile { border-left-color: var(--volatile); }
.line.reads { background: var(--reads); }
.line.lit { background: var(--lit); }
.piece, .operand, .heading, .place, .target { cursor: pointer; }
.piece > :not(.note) > .target { color: #0550ae; }
.operand:hover, .target:hover { text-decoration: underline; }

/* It shrinks to its column's width, and is not laid out until it is near the window. */
.drawing { width: calc(var(--zoom, 1) * min(var(--natural) * 1.1, 100% - 4px)); margin: 2px auto;
           contain: size; content-visibility: auto; }
.alone .drawing { width: calc(var(--zoom, 1) * min(var(--natural) * 1.4, 100% - 4px)); }
svg { display: block; width: 100%; height: 100%; font: 10px monospace; text-anchor: middle; }
.node path { fill: var(--panel); stroke: #8c959f; }
.node.place path { fill: var(--shade); }
.node.outside path { fill: white; stroke: none; }
.node.outside text { fill: var(--dim); }
.node text.target { fill: #0550ae; }
.node.volatile path { fill: #ffe7d1; stroke: var(--volatile); stroke-width: 2; }
.node.reads path { fill: var(--reads); }
.node.lit path { fill: var(--lit); }
.node.here:not(.outside) path { stroke: var(--chain); stroke-width: 3; }
.value, .branch { color: var(--value); }
.chain { color: var(--chain); }
.flags { color: var(--flags); }
.glue { color: var(--glue); }
.phi, .back { color: var(--loop); }
.edge path { stroke: currentColor; }
.edge.phi path { stroke-width: 1.6; stroke-dasharray: 1.5 2.5; }
.edge.back path { stroke-width: 2; }
.edge polygon { stroke: currentColor; fill: currentColor; }
)css";

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_VIEW_STYLE_H_
