#include "page.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "graphviz.h"
#include "markup.h"
#include "script.h"
#include "style.h"

namespace chaindag::driver {
namespace {

using Graph = FunctionTrace::Graph;
using Piece = FunctionTrace::Piece;

// How many characters of a drawing fit in each column, in a window of 1,920 pixels.
constexpr size_t kFlowWidth = 34;
constexpr size_t kDagWidth = 56;
constexpr size_t kSelectedWidth = 42;

constexpr size_t kTabWidth = 4;  // In the source.

constexpr absl::string_view kLegend = R"html(
<div class=legend>
<span><i class=value></i>value</span>
<span><i class=chain style="border-top-style: dashed"></i>chain</span>
<span><i class=flags></i>flags</span>
<span><i class=glue style="border-top-width: 3px"></i>glue</span>
<span><i class=phi style="border-top-style: dotted"></i>to a phi</span>
<span><i class=back></i>back edge</span>
<b class=depth1 style="background: var(--shade)">in a loop</b>
<b style="background: #ffe7d1; border: 2px solid var(--volatile)">volatile</b>
<b style="background: var(--lit)">clicked value</b>
<b style="background: var(--reads)">its users</b>
</div>
)html";

std::string Column(absl::string_view id, absl::string_view title, absl::string_view body) {
  return absl::StrCat("<section class=\"column ", id, "\"><h2>", title, "</h2><div class=body>\n",
                      body, "</div></section>\n");
}

// Lines of assembly that only serve a debugger. They would outnumber the instructions.
bool IsForDebugger(absl::string_view line) {
  constexpr std::array<absl::string_view, 4> kStarts = {"\t.loc\t", "\t.file\t", "\t.cfi_",
                                                        ".LBB_"};
  return absl::c_any_of(kStarts,
                        [&](absl::string_view start) { return absl::StartsWith(line, start); });
}

std::string Line(const Piece& piece, absl::string_view attributes = "") {
  std::string html =
      absl::StrCat("<div class=\"line ", piece.is_heading ? "heading" : ClassesOf(piece),
                   IsForDebugger(piece.text) ? " debug" : "", "\"", attributes);
  if (!piece.positions.empty()) absl::StrAppend(&html, " data-line=", piece.positions[0].line);
  absl::string_view text = piece.text;
  const bool is_indented = absl::ConsumePrefix(&text, "\t");
  absl::StrAppend(&html, "><span>", is_indented ? " " : "", Escaped(text), "</span>");
  if (!piece.note.empty())
    absl::StrAppend(&html, " <span class=note>", Escaped(piece.note), "</span>");
  return html + "</div>\n";
}

std::string BlockOf(const FunctionTrace& trace, BlockId id, const std::string& contents) {
  if (!id) return contents;
  return absl::StrCat("<div class=\"block b", id.index(), " ", DepthClass(trace, id), "\">\n",
                      contents, "</div>\n");
}

// `names` is empty, or has one for each piece.
std::string Listing(const FunctionTrace& trace, absl::Span<const Piece> pieces,
                    absl::Span<const SourceMap::Line> names = {}) {
  std::string html;
  std::string lines;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const bool has_name = !names.empty() && !names[i].name.empty();
    lines += Line(pieces[i],
                  has_name ? absl::StrCat(" data-name=\"", Escaped(names[i].name), "\"") : "");
    if (i + 1 == pieces.size() || pieces[i + 1].block != pieces[i].block)
      html += BlockOf(trace, pieces[i].block, std::exchange(lines, ""));
  }
  return html;
}

std::string SourceListing(const Excerpt& excerpt, size_t subprogram) {
  std::string html =
      absl::StrCat("<div class=excerpt><div class=\"line title\">", Escaped(excerpt.function),
                   " <span class=note>", Escaped(excerpt.file), "</span></div>\n");
  if (!excerpt.problem.empty()) absl::StrAppend(&html, "<p>", Escaped(excerpt.problem), "</p>\n");
  uint32_t last = 0;
  for (const auto& [number, line] : excerpt.lines) {
    const bool skips = last != 0 && number != last + 1 && excerpt.problem.empty();
    const absl::string_view text = absl::StripLeadingAsciiWhitespace(line.text);
    const absl::string_view blanks =
        absl::string_view(line.text).substr(0, line.text.size() - text.size());
    const size_t indent = blanks.size() + (kTabWidth - 1) * absl::c_count(blanks, '\t');
    absl::StrAppend(&html, "<div class=\"line", skips ? " skips" : "",
                    line.has_code ? absl::StrCat(" piece s", subprogram, "_", number) : "",
                    "\" data-line=", number, " style=--indent:", indent, "ch><span>", Escaped(text),
                    "</span></div>\n");
    last = number;
  }
  return html + "</div>\n";
}

// What is the same under every policy.
std::string SharedColumns(const FunctionTrace& trace, absl::Span<const Excerpt> excerpts,
                          const std::string& flow) {
  std::string source;
  for (size_t i = 0; i < excerpts.size(); ++i) source += SourceListing(excerpts[i], i);
  return absl::StrCat("<div class=\"stack input\">",
                      excerpts.empty() ? "" : Column("source", "Source", source),
                      Column("ir", "IR", Listing(trace, trace.input, trace.source)), "</div>\n",
                      Column("flow", "Control flow", flow));
}

// Takes one of the drawings for each graph.
std::string Drawings(const FunctionTrace& trace, absl::Span<const Graph> graphs,
                     absl::Span<const std::string>& drawings) {
  std::string html;
  for (const Graph& graph : graphs) {
    html += BlockOf(trace, graph.block, Line(graph.heading) + drawings.front());
    drawings.remove_prefix(1);
  }
  return html;
}

std::string PolicyRow(const PolicyTrace& row, absl::Span<const std::string>& drawings) {
  const FunctionTrace& trace = row.trace;
  std::string html = absl::StrCat("<div class=policy data-policy=", row.policy, "><h2 class=name>",
                                  row.policy, "</h2>\n");
  html += Column("dag", "DAG", Drawings(trace, trace.dag, drawings));
  html += Column("selected", "Selected DAG", Drawings(trace, trace.selected, drawings));
  absl::StrAppend(
      &html, "<div class=\"stack listings\"><div class=shelf><div class=\"stack code\">",
      Column("schedule", "Schedule", Listing(trace, trace.schedule)),
      Column("allocated", "After allocation", Listing(trace, trace.allocated)), "</div>",
      Column("assembly", "Assembly", Listing(trace, trace.assembly)), "</div>",
      Column("folds", "Folds", Listing(trace, trace.folds)), "</div></div>\n");
  return html;
}

std::string Header(const std::string& function, const std::string& triple,
                   absl::Span<const PolicyTrace> traces) {
  std::string html = absl::StrCat("<header><h1>@", Escaped(function), " <small>", Escaped(triple),
                                  "</small></h1>\n<nav id=policies>Chain policy");
  for (const PolicyTrace& row : traces) {
    absl::StrAppend(
        &html, "<label><input type=checkbox value=", row.policy, row.is_shown ? " checked" : "",
        "> ", row.policy, " <small>", row.trace.instructions,
        row.trace.instructions == 1 ? " instruction" : " instructions", "</small></label>\n");
  }
  return absl::StrCat(html, "</nav><nav id=columns>Show</nav>\n</header>\n");
}

// For the script: the front end's block that each block is part of, or its own number.
std::string Wholes(const FunctionTrace& trace) {
  std::string list;
  for (const BlockId id : trace.blocks.ids())
    absl::StrAppend(&list, (trace.blocks[id].source ? trace.blocks[id].source : id).index(), ",");
  return absl::StrCat("const wholes = [", list, "];");
}

}  // namespace

absl::StatusOr<std::string> MakeView(const std::string& function, const std::string& triple,
                                     absl::Span<const Excerpt> excerpts,
                                     absl::Span<const PolicyTrace> traces) {
  const FunctionTrace& first = traces[0].trace;
  std::vector<std::string> graphs = {DotOf(first, first.flow, kFlowWidth)};
  for (const auto& [policy, is_shown, trace] : traces) {
    for (const Graph& graph : trace.dag) graphs.push_back(DotOf(trace, graph, kDagWidth));
    for (const Graph& graph : trace.selected) graphs.push_back(DotOf(trace, graph, kSelectedWidth));
  }
  const absl::StatusOr<std::vector<std::string>> drawn = Draw(graphs);
  if (!drawn.ok()) return drawn.status();

  std::string html = absl::StrCat(
      "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8><title>@", Escaped(function),
      " - chaindag</title>\n<style>", kViewStyle, "</style>\n", Header(function, triple, traces),
      excerpts.empty() ? "<main hidden>" : "<main hidden class=numbered>",
      SharedColumns(first, excerpts, drawn->front()), "<div class=\"stack policies\">\n");
  absl::Span<const std::string> drawings = absl::MakeConstSpan(*drawn).subspan(1);
  for (const PolicyTrace& row : traces) html += PolicyRow(row, drawings);
  absl::StrAppend(
      &html, "</div></main>\n<footer>", kLegend,
      "<label><input id=debug type=checkbox> Debug directives</label>\n"
      "<label>Zoom <input id=zoom type=range min=0.3 max=3 step=0.1 value=1></label></footer>\n"
      "<script>\"use strict\";\n",
      Wholes(first), kViewScript, "</script>\n</html>\n");
  return html;
}

}  // namespace chaindag::driver
