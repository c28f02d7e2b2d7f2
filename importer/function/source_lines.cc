#include "function/source_lines.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

namespace chaindag::importer {
namespace {

// LLVM writes each byte of a letter such as "é" as an escape, though it reads the letter too.
std::string WithLetters(llvm::StringRef escaped) {
  std::string text;
  for (llvm::StringRef rest = escaped; !rest.empty();) {
    uint8_t byte = 0;
    if (rest.front() == '\\' && rest.size() > 2 &&
        llvm::tryGetHexFromNibbles(rest[1], rest[2], byte) &&
        !llvm::isASCII(static_cast<char>(byte))) {
      text += static_cast<char>(byte);
      rest = rest.drop_front(3);
    } else {
      const size_t length = rest.starts_with("\\\\") ? 2 : 1;
      text += rest.take_front(length);
      rest = rest.drop_front(length);
    }
  }
  return llvm::json::isUTF8(text) ? text : escaped.str();
}

std::string OperandText(const llvm::Value& value, bool with_type, llvm::ModuleSlotTracker& slots) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  value.printAsOperand(stream, with_type, slots);
  return WithLetters(text);
}

// Without the ", !dbg !12" and the like at its end, whose numbers lead to nothing in the listing.
// A phi has a line for each input.
std::string InstructionText(const llvm::Instruction& instruction, llvm::ModuleSlotTracker& slots) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  instruction.print(stream, slots);
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attachments;
  instruction.getAllMetadata(attachments);
  llvm::StringRef kept = text;
  for (size_t i = 0; i < attachments.size(); ++i) kept = kept.rsplit(", !").first;
  text = WithLetters(kept);
  if (llvm::isa<llvm::PHINode>(instruction)) absl::StrReplaceAll({{" [ ", "\n[ "}}, &text);
  return text;
}

}  // namespace

void SourceLines::AddLine(const llvm::Value& value, std::string text) {
  const bool has_name = !value.getType()->isVoidTy();
  lines_[&value] =
      map_->AddLine({std::move(text), has_name ? OperandText(value, false, *slots_) : ""});
}

void SourceLines::BeginFunction(const llvm::Function& function, SourceMap* map) {
  map_ = map;
  if (map == nullptr) return;
  if (slots_ == nullptr) slots_ = std::make_unique<llvm::ModuleSlotTracker>(function.getParent());
  slots_->incorporateFunction(function);
  lines_.clear();
  std::string head = "define ";
  llvm::raw_string_ostream(head) << *function.getReturnType();
  map->AddLine({absl::StrCat(head, " ", OperandText(function, false, *slots_), "(")});
  for (const llvm::Argument& argument : function.args()) {
    const bool is_last = argument.getArgNo() + 1 == function.arg_size() && !function.isVarArg();
    AddLine(argument,
            absl::StrCat("    ", OperandText(argument, true, *slots_), is_last ? "" : ","));
  }
  map->AddLine({function.isVarArg() ? "    ...) {" : ") {"});
  for (const llvm::BasicBlock& block : function) {
    lines_[&block] =
        map->AddLine({absl::StrCat(OperandText(block, false, *slots_).substr(1), ":")});
    for (const llvm::Instruction& instruction : block)
      AddLine(instruction, InstructionText(instruction, *slots_));
  }
  map->AddLine({"}"});
}

void SourceLines::Note(const llvm::Value& source, absl::Span<const Value> values,
                       const Builder& builder, PositionId position) {
  const SourceLineId line = lines_[&source];
  map_->NotePosition(line, position);
  // The nodes of all the arguments exist before the first is asked for.
  map_->NoteNodes(llvm::isa<llvm::Argument>(source) ? SourceLineId() : line, builder.dag());
  for (const Value value : values) {
    if (!value) continue;
    for (const ValueId part : builder.PartsOf(value))
      map_->NoteValue(line, builder.dag().NodeOf(part));
  }
}

void SourceLines::NameBlocks(const llvm::Function& function, const BlockMap& blocks) {
  for (const llvm::BasicBlock& block : function)
    map_->NameBlock(blocks.Find(block), OperandText(block, false, *slots_), lines_[&block]);
}

}  // namespace chaindag::importer
