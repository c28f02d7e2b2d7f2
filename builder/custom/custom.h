// What a back end adds to the builder: its own nodes and intrinsics, custom lowering, and combines.
//
//     Builder::Binary(kShl, i32) ──▶ Lower? ──▶ legalise ──▶ Dag::Add(kShl, i16) ──▶ Combine?
//
// A machine that asks for neither hook pays for one look into a table.

#ifndef CHAINDAG_BUILDER_CUSTOM_CUSTOM_H_
#define CHAINDAG_BUILDER_CUSTOM_CUSTOM_H_

#include <array>
#include <optional>
#include <tuple>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/builder/value.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

class Lowering;

class CustomOperations {
 public:
  explicit CustomOperations(Lowering& lowering);

  // Whether the hooks ask only for opcodes that they can be shown.
  const absl::Status& status() const { return status_; }
  bool Lowers(Opcode opcode) const { return is_lowered_[static_cast<size_t>(opcode)]; }
  // Nothing if the back end leaves it to the builder. A block must be open.
  std::optional<Value> Lower(const DagOperation& operation);

 private:
  // What tells one request from another, so that a hook is never shown its own.
  using Key = std::tuple<Opcode, Type, Type, TargetNodeId>;

  absl::Status Check() const;
  static Key KeyOf(const DagOperation& operation);
  ValueId Combine(ValueId value);

  Lowering& lowering_;
  std::array<bool, kNumOpcodes> is_lowered_ = {};
  absl::Status status_;
  // What the two hooks are working on, outermost first.
  std::vector<Key> being_lowered_;
  std::vector<Key> being_combined_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CUSTOM_CUSTOM_H_
