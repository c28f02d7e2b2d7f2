// Tells the builder what LLVM's debug records say of a function's variables. It builds no node, not
// even a constant, so the code is the same without them.
//
// A dbg_assign is linked to the store that puts its value in the variable's memory. The optimiser
// may have moved or deleted that store, and the memory is then not to be trusted:
//
//     the store has just run          the variable is in its memory
//     the store is somewhere else     it has the record's value, and is unknown once the store runs
//     the store is gone               it is unknown, since anything may write the memory later

#ifndef CHAINDAG_IMPORTER_DEBUG_RECORDS_H_
#define CHAINDAG_IMPORTER_DEBUG_RECORDS_H_

#include <optional>
#include <utility>

#include "debug/formulas.h"
#include "debug/positions.h"
#include "function/countdowns.h"
#include "function/memory.h"
#include "function/value_map.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/DebugProgramInstruction.h"

namespace chaindag::importer {

class Records {
 public:
  Records(ValueMap& values, Positions& positions, const Countdowns& countdowns,
          const Memory& memory)
      : values_(values), positions_(positions), countdowns_(countdowns), memory_(memory) {}

  void BeginFunction() { locals_.clear(); }
  void BeginBlock() { stored_.clear(); }
  // This comes before the instruction itself is imported.
  void Import(const llvm::Instruction& instruction);

 private:
  using Record = llvm::DbgVariableRecord;

  LocalId LocalOf(const Record& record);
  FormulaWriter WriterFor(const Record& record) const;
  void Import(const Record& record);
  void Declare(const Record& record);
  void NoteStore(const llvm::Instruction& store, llvm::DIAssignID& id);
  // These fill `operands_` and `formula_`. They return false if the variable is not known.
  bool Translate(const Record& record, const FormulaWriter& writer);
  bool TranslateAssignment(const Record& record, const FormulaWriter& writer);
  bool TranslateHome(const Record& record, const FormulaWriter& writer);
  std::optional<Argument> ArgumentOf(const llvm::Value& value);
  // Its index among `operands_`, or Argument::kNone.
  int AddOperand(const llvm::Value& value);

  ValueMap& values_;
  Positions& positions_;
  const Countdowns& countdowns_;
  const Memory& memory_;
  llvm::DenseMap<std::pair<const llvm::DILocalVariable*, const llvm::DILocation*>, LocalId> locals_;
  llvm::SmallPtrSet<const llvm::DIAssignID*, 16> stored_;  // So far in this block.
  Values operands_;
  DebugFormula formula_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_DEBUG_RECORDS_H_
