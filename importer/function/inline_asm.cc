#include "function/inline_asm.h"

#include <algorithm>
#include <optional>
#include <string>

#include "chaindag/builder/lowering_hooks.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

namespace chaindag::importer {
namespace {

// Of each `$(first$|second$)`, keeps the first, or under `inteldialect` the second. There `$$`
// only marks a constant, and prints nothing.
std::string ChooseDialect(llvm::StringRef text, bool is_intel) {
  std::string chosen = is_intel ? "${:inteldialect}" : "";
  std::optional<int> alternative;  // Within a group.
  while (!text.empty()) {
    const llvm::StringRef token = text.take_front(text.front() == '$' ? 2 : 1);
    text = text.drop_front(token.size());
    if (token == "$(") {
      alternative = 0;
    } else if (token == "$)") {
      alternative.reset();
    } else if (token == "$|" && alternative) {
      ++*alternative;
    } else if (token == "$|") {
      chosen += '|';
    } else if ((!alternative || *alternative == (is_intel ? 1 : 0)) &&
               !(is_intel && token == "$$")) {
      chosen += token;
    }
  }
  return chosen;
}

// The constraint "s" takes a symbol's name, even where its address would have to be loaded.
void TakeDirectInput(ValueMap& values, const llvm::Value* argument,
                     AsmStatement::Operand& operand) {
  const auto* global = llvm::dyn_cast<llvm::GlobalValue>(argument);
  const auto by_name = std::ranges::find(operand.constraints, "s");
  if (global != nullptr && by_name != operand.constraints.end()) {
    by_name->front() = 'i';
    operand.value = values.builder().SymbolLeaf(values.symbols().Find(*global));
  } else {
    operand.value = values.Get(argument);
  }
  operand.type = operand.value.type();
}

}  // namespace

Values ImportAsm(ValueMap& values, const llvm::CallBase& call) {
  const auto& assembly = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  const bool is_intel = assembly.getDialect() == llvm::InlineAsm::AD_Intel;
  if (is_intel && !values.types().hooks().Satisfies("inteldialect")) values.Refuse("inteldialect");
  if (assembly.canThrow()) values.Refuse("inline assembly that unwinds");
  if (!values.ok()) return {};

  AsmStatement statement = {
      .text = ChooseDialect(assembly.getAsmString(), is_intel),
      .has_side_effects = assembly.hasSideEffects() || llvm::isa<llvm::CallBrInst>(call),
      .touches_no_memory = call.doesNotAccessMemory()};
  if (assembly.isAlignStack()) statement.clobbers.emplace_back("stack");
  llvm::Type* results = call.getType();
  unsigned next_result = 0;
  unsigned next_argument = 0;
  for (llvm::InlineAsm::ConstraintInfo& constraint : assembly.ParseConstraints()) {
    // Any one set of alternatives will do, so long as all operands take the same.
    if (constraint.isMultipleAlternative) constraint.selectAlternative(0);
    if (constraint.Type == llvm::InlineAsm::isClobber) {
      for (const llvm::StringRef name : constraint.Codes) {
        statement.clobbers.push_back(name.trim("{}").str());
      }
      continue;
    }
    if (constraint.Type == llvm::InlineAsm::isLabel) {
      ++statement.num_labels;
      continue;
    }
    AsmStatement::Operand operand = {.constraints = std::move(constraint.Codes),
                                     .is_output = constraint.Type == llvm::InlineAsm::isOutput,
                                     .early_clobber = constraint.isEarlyClobber,
                                     .is_indirect = constraint.isIndirect};
    if (operand.is_indirect) {
      operand.value = values.PlainAddress(call.getArgOperand(next_argument));
      operand.type = values.types().Find(*call.getParamElementType(next_argument++));
    } else if (constraint.hasArg()) {
      TakeDirectInput(values, call.getArgOperand(next_argument++), operand);
    } else {
      operand.type = values.TypeOf(
          results->isStructTy() ? results->getStructElementType(next_result++) : results);
    }
    statement.operands.push_back(std::move(operand));
  }
  return values.builder().Asm(statement);
}

}  // namespace chaindag::importer
