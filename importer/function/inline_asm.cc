#include "function/inline_asm.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

namespace chaindag::importer {
namespace {

// Of each `$(first$|second$)`, keeps the first: the default dialect's.
std::string ChooseDialect(llvm::StringRef text) {
  std::string chosen;
  bool in_group = false;
  bool skipping = false;
  while (!text.empty()) {
    const llvm::StringRef token = text.take_front(text.front() == '$' ? 2 : 1);
    text = text.drop_front(token.size());
    if (token == "$(" || token == "$)") {
      in_group = token == "$(";
      skipping = false;
    } else if (token == "$|") {
      skipping = in_group;
      if (!in_group) chosen += '|';
    } else if (!skipping) {
      chosen += token;
    }
  }
  return chosen;
}

}  // namespace

Values ImportAsm(ValueMap& values, const llvm::CallBase& call) {
  const auto& assembly = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  if (assembly.getDialect() != llvm::InlineAsm::AD_ATT) values.Refuse("inteldialect");
  if (assembly.canThrow()) values.Refuse("inline assembly that unwinds");
  if (assembly.isAlignStack()) values.Refuse("alignstack");
  if (!values.ok()) return {};

  AsmStatement statement = {
      .text = ChooseDialect(assembly.getAsmString()),
      .has_side_effects = assembly.hasSideEffects() || llvm::isa<llvm::CallBrInst>(call),
      .touches_no_memory = call.doesNotAccessMemory()};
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
    if (constraint.hasArg()) {
      const llvm::Value* argument = call.getArgOperand(next_argument);
      operand.value = operand.is_indirect ? values.PlainAddress(argument) : values.Get(argument);
      operand.type = operand.is_indirect
                         ? values.types().Find(*call.getParamElementType(next_argument))
                         : operand.value.type();
      ++next_argument;
    } else {
      operand.type = values.TypeOf(
          results->isStructTy() ? results->getStructElementType(next_result++) : results);
    }
    statement.operands.push_back(std::move(operand));
  }
  return values.builder().Asm(statement);
}

}  // namespace chaindag::importer
