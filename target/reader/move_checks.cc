// Checks that the instructions in Moves and FlagsCopy records can do their jobs.
//
// Nothing declares how many bytes an instruction moves. But one that has patterns has said so
// there, and one whose operand is a view names the narrower register.

#include <algorithm>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = OperandDesc::Kind;

const InstrDesc& InstructionOf(Records& records, const Record* record, llvm::StringRef field) {
  return records.tables().instructions[records.IndexOf(records.Def(record, field))];
}

// The operands that the compiler gives it must be the ones that it declares. `shape` has an r for
// each register, and an a for an address.
void CheckShape(Records& records, const Record* record, llvm::StringRef field, size_t outputs,
                absl::string_view shape) {
  const InstrDesc& desc = InstructionOf(records, record, field);
  std::string actual;
  for (const OperandDesc& operand : desc.operands) {
    const bool is_free = operand.kind == Kind::kRegister && operand.tied_to == kNoIndex;
    actual += is_free ? 'r' : operand.kind == Kind::kAddress ? 'a' : '?';
  }
  if (actual != shape || desc.num_outputs != outputs) {
    records.Fail(record, absl::StrCat(desc.name, " has the wrong operands for ", View(field)));
  }
  if (record->isSubClassOf("Moves") && desc.defs != 0) {
    records.Fail(record,
                 absl::StrCat(desc.name,
                              " may write nothing but its operand: if a move needs a scratch "
                              "register or the flags, make it a pseudo that a peephole expands"));
  }
}

// Whether any value can come to be in the class, and so need moving.
bool IsInUse(const TargetTables& tables, const RegisterClassDesc& desc) {
  const auto holds = [&](Type type) { return absl::c_linear_search(desc.types, type); };
  const auto is_passed = [&](const PassIn& list) { return absl::c_any_of(list.types, holds); };
  const auto is_of_class = [&](const OperandDesc& operand) {
    return operand.kind == Kind::kRegister &&
           &tables.classes[static_cast<size_t>(operand.reg_class)] == &desc;
  };
  const auto uses_class = [&](const EmitStep& step) {
    return absl::c_any_of(tables.instructions[step.opcode].operands, is_of_class);
  };
  return absl::c_any_of(tables.convention.arguments, is_passed) ||
         absl::c_any_of(tables.patterns, [&](const Pattern& pattern) {
           return std::ranges::any_of(pattern.match, holds, &MatchStep::type) ||
                  absl::c_any_of(pattern.emit, uses_class);
         });
}

class MoveChecker {
 public:
  MoveChecker(Records& records, const Record* moves, llvm::StringRef field,
              const RegisterClassDesc& moved)
      : records_(records),
        tables_(records.tables()),
        moves_(moves),
        field_(field),
        moved_(moved),
        desc_(InstructionOf(records, moves, field)),
        bytes_(moved.types.empty() ? moved.spill_size : WidestType(moved).bytes()) {}

  void Run() {
    for (size_t i = 0; i < desc_.operands.size(); ++i) {
      if (desc_.operands[i].kind == Kind::kRegister) CheckOperand(i);
    }
    unsigned accessed = 0;
    for (const Pattern& pattern : tables_.patterns) {
      if (pattern.emit.size() != 1 || &tables_.instructions[pattern.emit[0].opcode] != &desc_)
        continue;
      CheckOnlyMoves(pattern);
      for (const MatchStep& step : pattern.match) {
        if (step.kind == MatchStep::Kind::kNode)
          accessed = std::max<unsigned>(accessed, step.memory_bytes);
      }
    }
    if (accessed != 0) CheckWidth(accessed);
    if (accessed > moved_.spill_size)
      Fail("accesses ", accessed, " bytes, and the SpillSize is ", moved_.spill_size);
  }

 private:
  template <typename... Words>
  void Fail(const Words&... words) {
    records_.Fail(moves_, absl::StrCat(desc_.name, " cannot be the ", View(field_), " of ",
                                       moved_.name, ": it ", words...));
  }

  void CheckWidth(unsigned bytes) {
    if (bytes < bytes_) Fail("moves ", 8 * bytes, " bits of ", 8 * bytes_);
  }

  void CheckOperand(size_t index) {
    const absl::Span<const PhysReg> taken = RegistersOf(tables_, desc_.operands[index]);
    for (const PhysReg reg : moved_.registers) {
      if (!absl::c_linear_search(taken, reg))
        return Fail("does not take ", tables_.registers[static_cast<size_t>(reg)].name);
    }
    if (desc_.operands[index].view == 0) return;
    unsigned bytes = 0;
    const Record* view = OperandOf(records_, records_.Def(moves_, field_), index).kind;
    for (const Type type : records_.Types(view, "Types")) bytes = std::max(bytes, type.bytes());
    if (bytes != 0) CheckWidth(bytes);
  }

  // A move may well select a conversion, but nothing that changes a whole value of its class.
  void CheckOnlyMoves(const Pattern& pattern) {
    const MatchStep& root = pattern.match[0];
    if (root.type != WidestType(moved_) || root.type.is_none()) return;
    if (root.kind == MatchStep::Kind::kAddress) return Fail("computes an address");
    const bool changes = InfoOf(pattern.root).has(OpcodeInfo::kUnary | OpcodeInfo::kBinary) ||
                         pattern.root == Opcode::kSextInReg;
    if (changes && pattern.match[1].kind == MatchStep::Kind::kRegister)
      Fail("computes ", InfoOf(pattern.root).name);
  }

  Records& records_;
  const TargetTables& tables_;
  const Record* moves_;
  llvm::StringRef field_;
  const RegisterClassDesc& moved_;
  const InstrDesc& desc_;
  unsigned bytes_;  // That a value of the class may take.
};

void CheckMove(Records& records, const Record* moves, llvm::StringRef field, size_t outputs,
               absl::string_view shape) {
  CheckShape(records, moves, field, outputs, shape);
  for (const Record* member : records.Defs(moves, "Classes")) {
    const RegisterClassDesc& moved = records.tables().classes[records.IndexOf(member)];
    if (records.ok() && IsInUse(records.tables(), moved))
      MoveChecker(records, moves, field, moved).Run();
  }
}

}  // namespace

void CheckMoves(Records& records) {
  records.TryEach(records.All("Moves"), [&](const Record* moves) {
    if (!records.Need(moves)) return;
    records.Try([&] { CheckMove(records, moves, "Copy", 1, "rr"); });
    records.Try([&] { CheckMove(records, moves, "Load", 1, "ra"); });
    records.Try([&] { CheckMove(records, moves, "Store", 0, "ra"); });
  });
  records.TryEach(records.All("FlagsCopy"), [&](const Record* copy) {
    CheckShape(records, copy, "Save", 1, "r");
    CheckShape(records, copy, "Restore", 0, "r");
  });
}

}  // namespace chaindag
