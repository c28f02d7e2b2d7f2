#include "function/source_lines.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/raw_ostream.h"

namespace chaindag::importer {
namespace {

std::string OperandText(const llvm::Value& value, bool with_type, llvm::ModuleSlotTracker& slots) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  value.printAsOperand(stream, with_type, slots);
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
    map->AddLine({absl::StrCat(OperandText(block, false, *slots_).substr(1), ":")});
    for (const llvm::Instruction& instruction : block) {
      std::string text;
      llvm::raw_string_ostream stream(text);
      instruction.print(stream, *slots_);
      AddLine(instruction, std::move(text));
    }
  }
  map->AddLine({"}"});
}

void SourceLines::Note(const llvm::Value& source, absl::Span<const Value> values,
                       const Builder& builder) {
  const SourceLineId line = lines_[&source];
  // The nodes of all the arguments exist before the first is asked for.
  map_->NoteNodes(llvm::isa<llvm::Argument>(source) ? SourceLineId() : line, builder.dag());
  for (const Value value : values) {
    if (!value) continue;
    for (const ValueId part : builder.PartsOf(value))
      map_->NoteValue(line, builder.dag().NodeOf(part));
  }
}

}  // namespace chaindag::importer
