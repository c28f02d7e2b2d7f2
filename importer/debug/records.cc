#include "debug/records.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"

namespace chaindag::importer {

using llvm::dyn_cast;

LocalId Records::LocalOf(const Record& record) {
  const llvm::DILocation* inlined_at = record.getDebugLoc().getInlinedAt();
  LocalId& local = locals_[{record.getVariable(), inlined_at}];
  if (!local) local = positions_.AddLocal(*record.getVariable(), inlined_at);
  return local;
}

FormulaWriter Records::WriterFor(const Record& record) const {
  return {values_.layout(), *record.getVariable(), *record.getExpression()};
}

void Records::Import(const llvm::Instruction& instruction) {
  for (const Record& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) Import(record);
  if (!instruction.hasMetadataOtherThanDebugLoc() || llvm::isa<llvm::AllocaInst>(instruction))
    return;
  if (llvm::MDNode* id = instruction.getMetadata(llvm::LLVMContext::MD_DIAssignID))
    NoteStore(instruction, llvm::cast<llvm::DIAssignID>(*id));
}

void Records::Import(const Record& record) {
  const FormulaWriter writer = WriterFor(record);
  operands_.clear();
  if (!(record.isDbgAssign() ? TranslateAssignment(record, writer) : Translate(record, writer))) {
    operands_.clear();
    formula_ = writer.unknown();
  }
  if (record.isDbgDeclare()) return Declare(record);
  values_.builder().DescribeValue(LocalOf(record), operands_, formula_);
}

void Records::Declare(const Record& record) {
  const Value slot =
      operands_.size() == 1 ? memory_.AddressSlotOf(record.getVariableLocationOp(0)) : Value();
  if (!slot) return values_.builder().DescribeHome(LocalOf(record), operands_, formula_);
  // The slot holds nothing until here.
  formula_.expression.insert(0, 1, llvm::dwarf::DW_OP_deref);
  values_.builder().DescribeValue(LocalOf(record), {slot}, formula_);
}

// ---- Stores ----

void Records::NoteStore(const llvm::Instruction& store, llvm::DIAssignID& id) {
  stored_.insert(&id);
  const auto is_linked = [&](const Record& record) {
    return record.isDbgAssign() && record.getAssignID() == &id;
  };
  const llvm::Instruction* next = store.getNextNode();
  if (next != nullptr && llvm::any_of(llvm::filterDbgVars(next->getDbgRecordRange()), is_linked))
    return;
  for (const Record* record : id.getAllDbgVariableRecordUsers()) {
    if (record->getFunction() == store.getFunction())
      values_.builder().DescribeValue(LocalOf(*record), {}, WriterFor(*record).unknown());
  }
}

bool Records::TranslateAssignment(const Record& record, const FormulaWriter& writer) {
  if (record.isKillAddress()) return Translate(record, writer);
  if (stored_.contains(record.getAssignID())) return TranslateHome(record, writer);
  const auto stores = llvm::at::getAssignmentInsts(&record);
  if (stores.empty()) return false;
  return llvm::isa<llvm::AllocaInst>(*stores.begin()) ? TranslateHome(record, writer)
                                                      : Translate(record, writer);
}

// All of one variable's stores then give one formula, so that it stays known where paths join.
bool Records::TranslateHome(const Record& record, const FormulaWriter& writer) {
  const llvm::Value* address = record.getAddress();
  int64_t further = 0;
  if (!address->getType()->isPointerTy() ||
      !record.getAddressExpression()->extractIfOffset(further))
    return false;
  llvm::APInt offset(values_.layout().getIndexTypeSizeInBits(address->getType()), 0);
  address = address->stripAndAccumulateConstantOffsets(values_.layout(), offset,
                                                       /*AllowNonInbounds=*/true);
  const auto fragment = record.getExpression()->getFragmentInfo();
  if (AddOperand(*address) == Argument::kNone || (fragment && fragment->OffsetInBits % 8 != 0))
    return false;
  formula_ = writer.unknown();
  formula_.gives = DebugFormula::Gives::kAddress;
  DwarfExpression(formula_.expression).Add(offset.getSExtValue() + further - formula_.first_byte);
  return true;
}

// ---- Values ----

int Records::AddOperand(const llvm::Value& value) {
  const Values found = llvm::isa<llvm::Constant>(value) || value.getType()->isAggregateType()
                           ? Values()
                           : values_.Find(value);
  if (found.size() != 1 || !found[0]) return Argument::kNone;
  operands_.push_back(found[0]);
  return static_cast<int>(operands_.size()) - 1;
}

std::optional<Argument> Records::ArgumentOf(const llvm::Value& value) {
  if (!value.getType()->isIntOrPtrTy()) return std::nullopt;
  Argument argument = {
      .bits = static_cast<unsigned>(values_.layout().getTypeSizeInBits(value.getType()))};
  if (argument.bits > 64) return std::nullopt;
  const llvm::Value* base = &value;
  if (const std::optional<Countdowns::Recovery> counter = countdowns_.Recover(value)) {
    argument.minus = AddOperand(*counter->left);
    if (argument.minus == Argument::kNone) return std::nullopt;
    argument.addend = static_cast<int64_t>(counter->addend);
    base = counter->limit;
  }
  if (const auto* constant = dyn_cast<llvm::ConstantInt>(base)) {
    argument.addend = static_cast<int64_t>(argument.addend + constant->getZExtValue());
  } else if (!llvm::isa<llvm::ConstantPointerNull>(base)) {
    argument.plus = AddOperand(*base);
    if (argument.plus == Argument::kNone) return std::nullopt;
  }
  argument.addend = SignExtend(argument.addend, argument.bits);
  return argument;
}

bool Records::Translate(const Record& record, const FormulaWriter& writer) {
  if (record.isKillLocation() || record.getNumVariableLocationOps() == 0) return false;
  const llvm::Value& first = *record.getVariableLocationOp(0);
  const bool is_dbg_value = !record.isDbgDeclare();
  if (is_dbg_value && writer.is_plain() && !countdowns_.Recover(first)) {
    if (const auto* integer = dyn_cast<llvm::ConstantInt>(&first);
        integer != nullptr && first.getType()->isIntegerTy())
      return writer.ForConstant(integer->getValue(), formula_);
    if (const auto* real = dyn_cast<llvm::ConstantFP>(&first);
        real != nullptr && first.getType()->isFloatingPointTy())
      return writer.ForConstant(real->getValue().bitcastToAPInt(), formula_);
    formula_ = writer.unknown();
    if (AddOperand(first) != Argument::kNone) return true;
  }
  absl::InlinedVector<Argument, 2> arguments;
  for (const llvm::Value* value : record.location_ops()) {
    const std::optional<Argument> argument = ArgumentOf(*value);
    if (!argument) return false;
    arguments.push_back(*argument);
  }
  return writer.ForArguments(arguments, operands_.size(), is_dbg_value, formula_);
}

}  // namespace chaindag::importer
