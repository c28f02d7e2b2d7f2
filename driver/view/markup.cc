#include "markup.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "llvm/Support/JSON.h"

namespace chaindag::driver {

std::string Printable(absl::string_view text) {
  std::string printable;
  for (const char c : text) {
    if (absl::ascii_iscntrl(c) && c != '\t' && c != '\n') {
      printable += "\uFFFD";
    } else {
      printable += c;
    }
  }
  return llvm::json::isUTF8(printable) ? printable : llvm::json::fixUTF8(printable);
}

std::string Escaped(absl::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string ClassesOf(const FunctionTrace::Piece& piece) {
  std::string text = absl::StrCat("piece", piece.is_volatile ? " volatile" : "",
                                  piece.is_outside ? " outside" : "");
  for (const SourceLineId line : piece.computes) absl::StrAppend(&text, " c", line.index());
  for (const SourceLineId line : piece.reads) absl::StrAppend(&text, " r", line.index());
  for (const FunctionTrace::Position& position : piece.positions)
    absl::StrAppend(&text, " s", position.subprogram, "_", position.line);
  return text;
}

std::string DepthClass(const FunctionTrace& trace, BlockId block) {
  constexpr uint32_t kDarkestShade = 4;
  return absl::StrCat("depth", std::min(trace.blocks[block].loop_depth, kDarkestShade));
}

}  // namespace chaindag::driver
