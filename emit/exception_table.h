// A function's table in .gcc_except_table (its LSDA), which the personality function reads.
//
//     call sites    from, length, landing pad, first action      in order of address
//     actions       a type's number or a filter's place, and the way to the next action
//     types         last first, each as the distance to a pointer to it
//     filters       lists of types' numbers, each ending in 0
//
// A machine with unwind entries of its own keeps the table in the entry, as ARM does. There a type
// is a word that the back end relocates, and a filter lists such words.
//
// The personality of C++ ends the program at a call that is in no call site. So the calls between
// two invokes get one too, without a pad.

#ifndef CHAINDAG_EMIT_EXCEPTION_TABLE_H_
#define CHAINDAG_EMIT_EXCEPTION_TABLE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/emit/module_writer.h"
#include "chaindag/emit/streamer.h"
#include "chaindag/machine/function.h"

namespace chaindag {

class ExceptionTable {
 public:
  // This comes just after the function's frame or unwind entry is opened. It must have a
  // personality.
  ExceptionTable(const MachineFunction& function, const AsmSyntax& syntax, ModuleWriter& module);

  // These two surround each instruction, with its delay slots.
  void BeforeInstr(const MachineBlock& block, InstrId id);
  void AfterInstr(InstrId id);
  // After the last instruction.
  void EndCode();
  // Enters the table's section. An unwind entry must still be open.
  void Write();

 private:
  struct CallSite {
    Label begin;
    Label end;
    BlockId pad;
    uint32_t action = 0;  // One more than its place among the actions, or 0 for a mere clean-up.
  };

  Label Here();
  // Gives the calls since the last call site one of their own, which ends here.
  void CoverOtherCalls(Label end);
  uint32_t FirstAction(const Clauses& clauses);
  uint32_t AddAction(int64_t selector, uint32_t next);
  int64_t AddFilter(const std::vector<SymbolId>& types);
  bool HasFixedSizes() const;
  uint64_t FixedSizeOfCallSites() const;
  // Writes the size of what follows, up to the label that it gives. The caller defines that.
  Label BeginSized(std::optional<uint64_t> size);
  void WriteCallSites(std::optional<uint64_t> fixed_size);
  void WriteType(SymbolId type);
  void WriteFilters();

  const MachineFunction& function_;
  const AsmSyntax& syntax_;
  const bool is_in_entry_ = !syntax_.HasUnwindTables();
  ModuleWriter& module_;
  Streamer& out_;
  const Label table_;
  Label start_;

  const MachineBlock* block_ = nullptr;
  InstrId invoked_;  // The call of that block's invoke, if it has one.
  bool has_other_calls_ = false;

  std::vector<CallSite> sites_;
  std::string actions_;
  std::vector<std::vector<SymbolId>> filters_;
  int64_t filters_size_ = 0;  // In bytes, or within an entry in words.
  absl::flat_hash_map<std::pair<int64_t, uint32_t>, uint32_t> known_actions_;
  absl::flat_hash_map<std::vector<SymbolId>, int64_t> known_filters_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_EXCEPTION_TABLE_H_
