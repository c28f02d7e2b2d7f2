// What strength reduction asks about the machine. All the answers come from its patterns and hooks.

#ifndef CHAINDAG_CODEGEN_LOOPS_ABILITIES_H_
#define CHAINDAG_CODEGEN_LOOPS_ABILITIES_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "chaindag/isel/address.h"
#include "chaindag/target/target.h"

namespace chaindag::loops {

// A base register, and these.
struct AddressShape {
  uint64_t offset = 0;
  std::optional<unsigned> index_shift;
};

class Abilities {
 public:
  Abilities(const Dag& dag, const Target& machine, const SelectionHooks& hooks);

  // Whether the load or store can have such an address.
  bool Takes(NodeId access, AddressShape shape);
  // Whether it can also move its pointer.
  bool Moves(NodeId access, int64_t step, bool comes_first) const;

  const Target& target;
  const Type word;            // That of pointers.
  const bool has_arithmetic;  // Whether single nodes add, subtract and compare words.
  const bool has_shifts;
  const bool has_products;
  const bool compares_in_branch;
  // How many registers can hold a word, and how many of them a call preserves.
  int registers = 0;
  int preserved_registers = 0;

 private:
  using Modes = absl::InlinedVector<uint8_t, 4>;

  const Modes& ModesOf(const Node& access);

  const Dag& dag_;
  const SelectionHooks& hooks_;
  std::vector<std::pair<uint64_t, Modes>> modes_;  // By the kind of access.
};

}  // namespace chaindag::loops

#endif  // CHAINDAG_CODEGEN_LOOPS_ABILITIES_H_
