#include "graphviz.h"

#include <array>
#include <optional>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "layers.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include "markup.h"

namespace chaindag::driver {
namespace {

// Graphviz takes minutes to lay out a larger graph well, so it is asked for less.
constexpr size_t kLargeGraph = 1500;
constexpr double kInchesPerCharacter = 6.0 / 72;

// By Edge::Kind.
constexpr std::array<const char*, 7> kEdgeStyles = {"class=value",
                                                    "class=chain, style=dashed",
                                                    "class=flags, arrowhead=diamond",
                                                    "class=glue, style=bold",
                                                    "class=phi, style=dotted",
                                                    "class=branch",
                                                    "class=back"};

// Graphviz reads escapes and HTML entities even in a quoted label.
std::string Label(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}, {"\n", "\\n"}});
}

std::string NodeStatement(const FunctionTrace& trace, const FunctionTrace::Piece& piece,
                          size_t index) {
  const std::string classes =
      piece.block ? absl::StrCat("place b", piece.block.index(), " ",
                                 piece.is_outside ? "outside" : DepthClass(trace, piece.block))
                  : ClassesOf(piece);
  return absl::StrCat("  n", index, " [label=\"", Label(piece.text), "\", class=\"", classes,
                      "\"];\n");
}

// Graphviz is told of an edge that leads upwards as one that leads down, with its arrow behind.
std::string EdgeStatement(const LayeredGraph& graph, const FunctionTrace::Edge& edge) {
  const bool rises = graph.nodes[edge.from].layer < graph.nodes[edge.to].layer;
  return absl::StrCat("  n", rises ? edge.to : edge.from, " -> n", rises ? edge.from : edge.to,
                      " [", kEdgeStyles[static_cast<size_t>(edge.kind)], rises ? ", dir=back" : "",
                      "];\n");
}

std::string ContentsOf(llvm::StringRef path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? (*file)->getBuffer().str() : "";
}

absl::StatusOr<std::string> RunDot(const std::string& input) {
  const llvm::ErrorOr<std::string> dot = llvm::sys::findProgramByName("dot");
  if (!dot) {
    return absl::NotFoundError("--view needs Graphviz, and its program 'dot' is not on the PATH");
  }
  std::array<llvm::SmallString<128>, 3> paths;  // Its three standard streams.
  std::array<llvm::FileRemover, 3> removers;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (const std::error_code error = llvm::sys::fs::createTemporaryFile("view", "txt", paths[i])) {
      return absl::UnavailableError(absl::StrCat("cannot make a file for dot: ", error.message()));
    }
    removers[i].setFile(paths[i]);
  }
  if (llvm::Error error = llvm::writeToOutput(paths[0], [&](llvm::raw_ostream& out) {
        out << input;
        return llvm::Error::success();
      })) {
    return absl::UnavailableError(llvm::toString(std::move(error)));
  }
  std::string why;
  if (llvm::sys::ExecuteAndWait(*dot, {*dot, "-Tsvg"}, std::nullopt,
                                {paths[0].str(), paths[1].str(), paths[2].str()}, 0, 0,
                                &why) != 0) {
    return absl::InternalError(
        absl::StrCat(*dot, " failed: ", why, absl::StripAsciiWhitespace(ContentsOf(paths[2]))));
  }
  return ContentsOf(paths[1]);
}

// Leaves out what the style sheet says once, and titles, which would show as tooltips. That is
// nearly half of the text.
std::string Slimmed(absl::string_view svg) {
  std::string kept;
  for (const absl::string_view line : absl::StrSplit(svg, '\n')) {
    if (!absl::StartsWith(line, "<title>") && !absl::StartsWith(line, "<!--"))
      absl::StrAppend(&kept, line, "\n");
  }
  return absl::StrReplaceAll(kept, {{R"( font-family="monospace" font-size="10.00")", ""},
                                    {R"( text-anchor="middle")", ""},
                                    {R"( stroke="black")", ""},
                                    {R"( fill="black")", ""},
                                    {R"( fill="lightgrey")", ""}});
}

}  // namespace

std::string DotOf(const FunctionTrace& trace, const FunctionTrace::Graph& graph, size_t width) {
  const LayeredGraph layered = PutInLayers(graph, width);
  std::string text = absl::StrCat(
      "digraph {\n  bgcolor=transparent; nodesep=0.1; ranksep=0.22;\n", "  ratio=compress; size=\"",
      static_cast<double>(width) * kInchesPerCharacter, ",10000\";\n",
      layered.nodes.size() > kLargeGraph ? "  nslimit=2; mclimit=0.2;\n" : "",
      "  node [shape=box, style=\"rounded,filled\", fontname=monospace, fontsize=10, width=0, "
      "height=0, margin=\"0.06,0.04\"];\n  edge [arrowsize=0.6];\n");
  std::vector<std::string> layers(layered.num_layers);
  for (size_t i = layered.nodes.size(); i-- > 0;) {
    text += NodeStatement(trace, layered.nodes[i].piece, i);
    absl::StrAppend(&layers[layered.nodes[i].layer], " n", i, ";");
  }
  for (const FunctionTrace::Edge& edge : layered.edges) text += EdgeStatement(layered, edge);
  // A chain of unseen points holds the layers apart.
  text += "  node [shape=point, style=invis];\n  edge [style=invis, weight=0];\n";
  for (size_t i = 0; i < layers.size(); ++i) {
    absl::StrAppend(&text, "  {rank=same; l", i, ";", layers[i], "}\n");
    if (i != 0) absl::StrAppend(&text, "  l", i, " -> l", i - 1, ";\n");
  }
  return text + "}\n";
}

absl::StatusOr<std::vector<std::string>> Draw(absl::Span<const std::string> graphs) {
  const absl::StatusOr<std::string> output = RunDot(absl::StrJoin(graphs, ""));
  if (!output.ok()) return output.status();
  std::vector<std::string> drawings;
  for (const absl::string_view file : absl::StrSplit(*output, "</svg>")) {
    const size_t start = file.find("<svg");
    if (start != absl::string_view::npos)
      drawings.push_back(
          absl::StrCat("<div class=drawing>", Slimmed(file.substr(start)), "</svg></div>"));
  }
  if (drawings.size() == graphs.size()) return drawings;
  return absl::InternalError(
      absl::StrCat("dot drew ", drawings.size(), " graphs of ", graphs.size()));
}

}  // namespace chaindag::driver
