// Writes a probe's DAG node by node, and lays out its fields.
//
// It does not use the builder, which would simplify the very nodes that are to be tested. Each
// input and output passes through an empty piece of inline assembly, a *pin*, so that no pattern
// can fold the probe's own loads and stores.

#ifndef CHAINDAG_SELFTEST_PROBES_SCAFFOLD_H_
#define CHAINDAG_SELFTEST_PROBES_SCAFFOLD_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/dag/dag.h"
#include "probe.h"

namespace chaindag::selftest {

class Scaffold {
 public:
  // The DAG must be empty, and its module must have the subject's areas.
  Scaffold(const Subject& subject, Dag& dag, Probe& probe);

  const Subject& subject() const { return subject_; }
  const Target& target() const { return subject_.target; }
  Dag& dag() const { return dag_; }

  // ---- Inputs ----

  // A value in a register. If it is narrower than that, the rest of the register is not zero.
  ValueId Input(Type type, std::optional<int64_t> fixed = {});
  // A register that holds an address of the image, which need not lie within the area.
  ValueId Pointer(const Area& area, int64_t address);
  // Room for a memory operand, between bytes that must not change. Returns its address.
  uint32_t Cell(Type type, uint32_t size, bool is_written, std::optional<uint64_t> scratch = {});
  // The name that the next input or cell will have, in texts and when its value is printed.
  std::string NextName() const;
  const std::string& Name(ValueId input) const { return names_.at(input); }
  // From now on the address reads as "a at ...".
  void NameAddress(ValueId address, std::string cell) { cell_names_[address] = std::move(cell); }
  // The inputs so far, without the cells.
  std::vector<ValueId> InputRegisters() const;

  // ---- Nodes. Each returns the first result. ----

  ValueId SymbolLeaf(const Area& area, int64_t address);
  // The same address, as a sum where the machine's symbols take no offset.
  ValueId AddressOf(const Area& area, int64_t address);
  ValueId Condition(Cond cond);
  ValueId Node(Opcode opcode, Type type, absl::Span<const ValueId> operands);
  ValueId TargetNode(int64_t index, absl::Span<const ValueId> operands);
  ValueId Access(Opcode opcode, Type type, absl::Span<const ValueId> operands, uint32_t bytes,
                 uint8_t address_space = 0, bool is_volatile = false, bool is_ordered = false);
  ValueId Pin(ValueId value);
  // The tree that computes the value, as a person reads it.
  std::string Text(ValueId value) const;

  // ---- Outputs ----

  void Output(ValueId value, const Area* points_into = nullptr);
  // Of 0 or 1.
  void OutputBoolean(ValueId value);
  // Branches, and gives out which way it went. Returns the branch.
  ValueId OutputBranch(ValueId condition, ValueId flags);

  // Loads values that fill all but `spare` registers of each file until the probe ends. They pass
  // through its first pins, and again through its last.
  void OccupyRegisters(uint32_t spare);
  // Gives out each input again, so its register must have lasted. Returns whether there is any.
  bool OutputInputs(ValueId except = {});
  void Finish();

  uint32_t padding = 0;  // How many more stores a branch has to pass over.

 private:
  uint32_t Allocate(uint32_t size);
  ValueId AddInput(Field field);
  std::string TreeText(ValueId value) const;
  // A pair that the machine cannot move whole goes half by half.
  ValueId Load(Type type, const Area& area, uint32_t address);
  void Store(ValueId value, const Area& area, uint32_t address, uint32_t bytes);
  uint32_t BooleanBytes() const;
  // `effects` is null for a node that takes no place in the memory order.
  ValueId Add(Opcode opcode, std::vector<Type> results, absl::Span<const ValueId> operands,
              const MemOperand* effects, int64_t imm = 0);
  ValueId EndBlock(Opcode opcode, std::vector<ValueId> operands, absl::Span<const BlockId> next);

  const Subject& subject_;
  Dag& dag_;
  Probe& probe_;
  ValueId chain_ = Dag::EntryToken();
  std::vector<ValueId> loads_;  // The chains of those that the next write must follow.
  std::vector<std::pair<ValueId, const Area*>> inputs_;
  std::vector<std::pair<ValueId, uint32_t>> occupants_;  // Each with its address.
  absl::flat_hash_map<ValueId, std::string> names_;
  absl::flat_hash_map<ValueId, std::string> cell_names_;  // By address.
};

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROBES_SCAFFOLD_H_
