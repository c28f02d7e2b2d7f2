#include "page.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "assets.h"
#include "graphviz.h"

namespace chaindag::driver {
namespace {

using Graph = FunctionTrace::Graph;
using Piece = FunctionTrace::Piece;

// Fit for an element's content and for an attribute in double quotes.
std::string Escaped(absl::string_view text) {
  return absl::StrReplaceAll(text,
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string Column(absl::string_view id, absl::string_view title, absl::string_view body) {
  return absl::StrCat("<section class=\"column ", id, "\"><h2>", title, "</h2><div class=body>\n",
                      body, "</div></section>\n");
}

std::string Listing(absl::Span<const Piece> pieces) {
  std::string html;
  for (const Piece& piece : pieces) {
    absl::StrAppend(&html, "<div class=\"line ", ClassesOf(piece), "\">", Escaped(piece.text),
                    "</div>\n");
  }
  return html;
}

std::string SourceListing(const FunctionTrace& trace) {
  std::string html;
  for (const SourceLineId id : trace.source.ids()) {
    const SourceMap::Line& line = trace.source[id];
    absl::StrAppend(&html, "<div class=\"line piece c", id.index(), "\" data-name=\"",
                    Escaped(line.name), "\">", Escaped(line.text), "</div>\n");
  }
  return html;
}

// Takes one of the drawings for each graph.
std::string Drawings(absl::Span<const Graph> graphs, absl::Span<const std::string>& drawings) {
  std::string html;
  for (const Graph& graph : graphs) {
    absl::StrAppend(&html, "<h3>bb.", graph.block.index(), "</h3>", drawings.front(), "\n");
    drawings.remove_prefix(1);
  }
  return html;
}

std::string PolicyRow(const PolicyTrace& row, absl::Span<const std::string>& drawings) {
  const FunctionTrace& trace = row.trace;
  std::string html = absl::StrCat("<div class=policy data-policy=", row.policy, "><h2 class=name>",
                                  row.policy, "</h2>\n");
  html += Column("dag", "DAG", Drawings(trace.dag, drawings));
  html += Column("selected", "Selected DAG", Drawings(trace.selected, drawings));
  absl::StrAppend(&html, "<div class=listings>",
                  Column("schedule", "Schedule", Listing(trace.schedule)),
                  Column("assembly", "Assembly", Listing(trace.assembly)),
                  Column("folds", "Folds", Listing(trace.folds)), "</div></div>\n");
  return html;
}

}  // namespace

absl::StatusOr<std::string> MakeView(const std::string& function, const std::string& triple,
                                     absl::Span<const PolicyTrace> traces) {
  std::vector<const Graph*> graphs;
  for (const PolicyTrace& row : traces) {
    for (const Graph& graph : row.trace.dag) graphs.push_back(&graph);
    for (const Graph& graph : row.trace.selected) graphs.push_back(&graph);
  }
  const absl::StatusOr<std::vector<std::string>> drawn = Draw(graphs);
  if (!drawn.ok()) return drawn.status();

  std::string html = absl::StrCat("<!DOCTYPE html>\n<html lang=en><meta charset=utf-8><title>@",
                                  Escaped(function), " - chaindag</title>\n<style>", kViewStyle,
                                  "</style>\n<header><h1>@", Escaped(function), " <small>",
                                  Escaped(triple), "</small></h1>\n<nav>Chain policy");
  for (const PolicyTrace& row : traces) {
    absl::StrAppend(
        &html, "<label><input type=checkbox value=", row.policy, row.is_shown ? " checked" : "",
        "> ", row.policy, " <small>", row.trace.instructions,
        row.trace.instructions == 1 ? " instruction" : " instructions", "</small></label>\n");
  }
  absl::StrAppend(&html, "</nav>", kViewLegend, "</header>\n<main>",
                  Column("ir", "IR", SourceListing(traces[0].trace)), "<div class=policies>\n");
  absl::Span<const std::string> drawings = *drawn;
  for (const PolicyTrace& row : traces) html += PolicyRow(row, drawings);
  absl::StrAppend(&html, "</div></main>\n<script>", kViewScript, "</script>\n</html>\n");
  return html;
}

}  // namespace chaindag::driver
