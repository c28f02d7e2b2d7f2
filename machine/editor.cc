#include "chaindag/machine/editor.h"

#include "absl/strings/str_cat.h"
#include "chaindag/machine/instr_sink.h"
#include "chaindag/machine/print.h"

namespace chaindag {
namespace {

// For an address, `operand` is its base.
bool IsOfKind(const Operand& operand, OperandDesc::Kind kind) {
  using enum OperandDesc::Kind;
  switch (operand.kind) {
    case Operand::Kind::kVirtual:
    case Operand::Kind::kPhysical:
      return kind == kRegister || kind == kFixedRegister || kind == kOptionalDef ||
             kind == kAddress;
    case Operand::Kind::kNone:
      return kind == kOptionalDef || kind == kAddress;
    case Operand::Kind::kFrame:
      return kind == kAddress;
    case Operand::Kind::kImmediate:
      return kind == kImmediate;
    // A literal's load and a jump over a pool name a label.
    case Operand::Kind::kSymbol:
      return kind == kSymbol || kind == kImmediate || kind == kBlock;
    case Operand::Kind::kCondition:
      return kind == kCondition;
    case Operand::Kind::kSuccessor:
      return kind == kBlock;
  }
  return false;
}

}  // namespace

void MachineEditor::ForEachInstr(absl::FunctionRef<void()> visit) {
  if (id_) return Fail("ForEachInstr was called within itself");
  live_.BeginFunction(reserved_);
  CountAllUses();
  for (size_t place = 0; place < function_.layout.size(); ++place) {
    block_ = function_.layout[place];
    live_.BeginBlock(block_);
    edited_.clear();
    size_t bundle_end = 0;
    for (size_t index = 0; index < function_.block(block_).instrs.size(); ++index) {
      id_ = kept_ = function_.block(block_).instrs[index];
      if (const size_t size = function_.instr(id_).bundle_size; size != 0)
        bundle_end = index + 1 + size;
      is_bundled_ = index < bundle_end;
      live_.MoveTo(index);
      after_.clear();
      const size_t first_new = function_.num_instrs();
      visit();
      function_.InheritOrigin(first_new, id_);
      if (kept_) edited_.push_back(kept_);
      edited_.insert(edited_.end(), after_.begin(), after_.end());
    }
    function_.block(block_).instrs = edited_;
  }
  id_ = InstrId();
}

void MachineEditor::CountAllUses() {
  uses_.assign(function_.num_vregs(), 0);
  for (const BlockId block : function_.layout) {
    for (const PhiMove& move : function_.block(block).phi_moves) ++uses_[move.from];
    for (const InstrId id : function_.block(block).instrs) {
      for (const Operand& operand : function_.operands(id)) {
        if (operand.is_virtual() && operand.reads()) ++uses_[operand.vreg()];
      }
    }
  }
}

OperandList MachineEditor::operands() const {
  OperandList declared;
  if (!id_) return declared;
  for (const Operand& operand : function_.operands(id_)) {
    if (!operand.is_implicit) declared.push_back(operand);
  }
  return declared;
}

void MachineEditor::Fail(absl::string_view cause) {
  status_.Update(absl::InvalidArgumentError(
      id_ ? absl::StrCat("at `", PrintInstr(function_, id_), "`: ", cause) : std::string(cause)));
}

bool MachineEditor::CanEdit(absl::string_view edit) {
  if (!id_) Fail(absl::StrCat(edit, " works only within ForEachInstr"));
  if (id_ && is_bundled_) Fail(absl::StrCat(edit, " would break a bundle"));
  return status_.ok();
}

bool MachineEditor::Fits(MachineOpcode opcode, absl::Span<const Operand> operands) {
  const absl::Span<const InstrDesc> all = function_.target().tables().instructions;
  if (opcode < kNumPseudos || opcode >= all.size()) {
    Fail("a pass may add only the machine's own instructions");
    return false;
  }
  const InstrDesc& desc = all[opcode];
  while (!operands.empty() && operands.back().is_implicit) operands.remove_suffix(1);
  if (operands.size() != desc.num_machine_operands) {
    Fail(absl::StrCat(desc.name, " takes ", desc.num_machine_operands, " operands, not ",
                      operands.size()));
    return false;
  }
  for (const OperandDesc& declared : desc.operands) {
    if (!IsOfKind(operands[declared.position], declared.kind))
      Fail(absl::StrCat("operand ", declared.position + 1, " of ", desc.name,
                        " is of another kind"));
  }
  return status_.ok();
}

void MachineEditor::InsertBefore(MachineOpcode opcode, absl::Span<const Operand> operands) {
  if (CanEdit("InsertBefore") && Fits(opcode, operands))
    InstrSink(function_, edited_).Add(opcode, OperandList(operands.begin(), operands.end()));
}

void MachineEditor::InsertAfter(MachineOpcode opcode, absl::Span<const Operand> operands) {
  if (id_ && function_.desc(id_).is_terminator) Fail("nothing can be inserted after a terminator");
  if (CanEdit("InsertAfter") && Fits(opcode, operands))
    InstrSink(function_, after_).Add(opcode, OperandList(operands.begin(), operands.end()));
}

void MachineEditor::Replace(MachineOpcode opcode, absl::Span<const Operand> operands) {
  if (!CanEdit("Replace") || !Fits(opcode, operands)) return;
  OperandList all(operands.begin(), operands.end());
  for (const Operand& operand : function_.operands(id_)) {
    if (operand.is_implicit) all.push_back(operand);
  }
  kept_ = function_.Replace(id_, opcode, all);
  function_.instr(kept_).predicate = function_.instr(id_).predicate;
  MarkAsDeclared(function_, kept_);
}

void MachineEditor::Erase() {
  if (CanEdit("Erase")) kept_ = InstrId();
}

}  // namespace chaindag
