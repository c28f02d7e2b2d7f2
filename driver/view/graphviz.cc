#include "graphviz.h"

#include <array>
#include <optional>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace chaindag::driver {
namespace {

// Graphviz takes minutes to lay out a larger graph well, so it is asked for less.
constexpr size_t kLargeGraph = 300;
// Graphviz cannot read a long string, and nobody could read the node.
constexpr size_t kLongestLabel = 200;

// By Edge::Kind. The page's style sheet gives the colours.
constexpr std::array<const char*, 4> kEdgeStyles = {"class=value", "class=chain, style=dashed",
                                                    "class=flags, arrowhead=diamond",
                                                    "class=glue, style=bold"};

// Graphviz reads escapes and HTML entities even in a quoted label. Breaks keep a node narrow.
std::string Label(const std::string& text) {
  const std::string cut =
      text.size() > kLongestLabel ? text.substr(0, kLongestLabel) + "..." : text;
  return absl::StrReplaceAll(cut, {{"\\", "\\\\"},
                                   {"\"", "\\\""},
                                   {"&", "&amp;"},
                                   {"\n", "\\n"},
                                   {" from ", "\\nfrom "},
                                   {" $", "\\n$"}});
}

std::string DotOf(const FunctionTrace::Graph& graph) {
  std::string text = absl::StrCat(
      "digraph {\n  bgcolor=transparent; nodesep=0.15; ranksep=0.24;\n",
      graph.nodes.size() > kLargeGraph
          ? "  nslimit=0.2; nslimit1=0.2; mclimit=0.02; splines=line;\n"
          : "",
      "  node [shape=box, style=\"rounded,filled\", fontname=monospace, fontsize=10, width=0, "
      "height=0, margin=\"0.07,0.04\"];\n  edge [arrowsize=0.6];\n");
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    absl::StrAppend(&text, "  n", i, " [label=\"", Label(graph.nodes[i].text), "\", class=\"",
                    ClassesOf(graph.nodes[i]), "\"];\n");
  }
  for (const FunctionTrace::Edge& edge : graph.edges) {
    absl::StrAppend(&text, "  n", edge.from, " -> n", edge.to, " [",
                    kEdgeStyles[static_cast<size_t>(edge.kind)], "];\n");
  }
  return text + "}\n";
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

}  // namespace

std::string ClassesOf(const FunctionTrace::Piece& piece) {
  std::string text = absl::StrCat("piece", piece.is_volatile ? " volatile" : "",
                                  piece.is_outside ? " outside" : "");
  for (const SourceLineId line : piece.computes) absl::StrAppend(&text, " c", line.index());
  for (const SourceLineId line : piece.reads) absl::StrAppend(&text, " r", line.index());
  return text;
}

absl::StatusOr<std::vector<std::string>> Draw(
    absl::Span<const FunctionTrace::Graph* const> graphs) {
  std::string input;
  for (const FunctionTrace::Graph* graph : graphs) input += DotOf(*graph);
  const absl::StatusOr<std::string> output = RunDot(input);
  if (!output.ok()) return output.status();
  std::vector<std::string> drawings;
  for (const absl::string_view file : absl::StrSplit(*output, "</svg>")) {
    const size_t start = file.find("<svg");
    if (start != absl::string_view::npos)
      drawings.push_back(absl::StrCat(file.substr(start), "</svg>"));
  }
  if (drawings.size() == graphs.size()) return drawings;
  return absl::InternalError(
      absl::StrCat("dot drew ", drawings.size(), " graphs of ", graphs.size()));
}

}  // namespace chaindag::driver
