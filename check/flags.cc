#include "flags.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

#include "chaindag/dag/status.h"
#include "chaindag/machine/print.h"
#include "program.h"

namespace chaindag::check {
namespace {

class FlagsChecker {
 public:
  explicit FlagsChecker(const MachineFunction& function)
      : function_(function), flags_(function.target().flags_mask()) {}

  absl::Status Run(BlockId block) {
    block_ = block;
    Write(flags_, {});
    for (const InstrId id : function_.block(block).instrs) {
      // A bundle's header only repeats what its members do.
      if (function_.instr(id).bundle_size == 0) CHAINDAG_RETURN_IF_ERROR(Step(id));
    }
    return absl::OkStatus();
  }

 private:
  struct Content {
    InstrId writer;
    VReg value;  // None if nothing is meant to read it.
  };

  FlagsMask NamedUnits(const Operand& operand) const {
    return operand.is_virtual() ? function_.FlagsOf(operand.vreg()) : 0;
  }

  void Write(FlagsMask units, Content content) {
    for (; units != 0; units &= units - 1) contents_[std::countr_zero(units)] = content;
  }

  absl::Status Step(InstrId id) {
    FlagsMask unnamed = function_.desc(id).uses.first_word() & flags_;
    bool defines = false;
    for (const Operand& operand : function_.operands(id)) {
      FlagsMask units = NamedUnits(operand);
      defines |= operand.is_def && units != 0;
      if (operand.is_def) continue;
      for (unnamed &= ~units; units != 0; units &= units - 1) {
        const Content& content = contents_[std::countr_zero(units)];
        if (content.value != operand.vreg()) return Misread(id, operand.vreg(), content.writer);
      }
    }
    saved_ = function_.instr(id).pinned ? saved_ | unnamed : 0;
    if ((unnamed & ~saved_) != 0)
      return Fault(Quoted(id), " reads flags and does not name their writer");
    Write(function_.FlagsWritten(id) & ~saved_, {id, VReg()});
    if (!defines) return absl::OkStatus();
    for (const Operand& operand : function_.operands(id)) {
      if (operand.is_def) Write(NamedUnits(operand), {id, operand.vreg()});
    }
    return absl::OkStatus();
  }

  std::string Quoted(InstrId id) const { return absl::StrCat("`", PrintInstr(function_, id), "`"); }

  absl::Status Misread(InstrId reader, VReg value, InstrId actual) const {
    const auto is_def = [&](const Operand& operand) {
      return operand.is_virtual() && operand.is_def && operand.vreg() == value;
    };
    std::string intended = "an instruction that is gone";
    for (const InstrId id : function_.block(block_).instrs) {
      if (std::ranges::any_of(function_.operands(id), is_def)) intended = Quoted(id);
    }
    return Fault(Quoted(reader), " in bb.", block_.index(), " should read the flags of ", intended,
                 ", but reads those of ", actual ? Quoted(actual) : "an earlier block");
  }

  const MachineFunction& function_;
  const FlagsMask flags_;
  BlockId block_;
  std::array<Content, 64> contents_;  // By register unit.
  FlagsMask saved_ = 0;  // By the run of pinned instructions so far, which will put them back.
};

}  // namespace

absl::Status CheckFlags(const MachineFunction& function) {
  FlagsChecker checker(function);
  for (const BlockId block : function.layout) CHAINDAG_RETURN_IF_ERROR(checker.Run(block));
  return absl::OkStatus();
}

}  // namespace chaindag::check
