// One run of one function: its frame, its values, and the way through its blocks.

#ifndef CHAINDAG_TESTING_ACTIVATION_H_
#define CHAINDAG_TESTING_ACTIVATION_H_

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "chaindag/testing/interpreter.h"
#include "lanes.h"

namespace chaindag::testing {

class Activation {
 public:
  Activation(Interpreter& world, const Dag& dag, const RunOptions& options)
      : world_(world),
        dag_(dag),
        options_(options),
        random_(options.random_seed.value_or(0)),
        values_(dag.num_values()) {}

  absl::StatusOr<BitsList> Run(const BitsList& arguments);

 private:
  absl::Status Enter(const BitsList& arguments);
  void PlaceBlocks();
  std::vector<NodeId> OrderOf(BlockId block);
  // Gives the block that comes next, or none after a return.
  absl::StatusOr<BlockId> RunBlock(BlockId block);
  // The selector with which the exception in flight leaves the block by its unwind edge, if it
  // does.
  std::optional<int64_t> Catch(const Block& block) const;
  // An invoke's successor reads registers on entry.
  absl::Status TakeResults(BlockId block, const Lanes& results);
  void Land(BlockId block, int64_t selector);
  absl::StatusOr<BlockId> Successor(BlockId block);
  absl::Status TakeEdge(BlockId from, BlockId to);

  // Evaluates a floating value on its first use.
  absl::Status Need(ValueId value);
  // Executes the node, and names it in an error.
  absl::Status Step(NodeId id);
  absl::Status Execute(const Node& node, const std::vector<Lanes>& in);
  absl::Status EvaluateLeaf(const Node& node);
  absl::Status CopyFromRegister(const Node& node);
  absl::Status Access(const Node& node, const std::vector<Lanes>& in);
  absl::Status Call(const Node& node, const std::vector<Lanes>& in);

  Bits Notify(Event::Kind kind, const Node& node, uint64_t address, const Bits& value);
  Lanes Glued(const Node& node) const;
  void Set(ValueId value, const llvm::APInt& bits) {
    values_[value] = Split(bits, dag_.TypeOf(value));
  }

  Interpreter& world_;
  const Dag& dag_;
  const RunOptions& options_;
  std::mt19937_64 random_;
  IdVector<ValueId, Lanes> values_;  // Empty until computed.
  IdVector<FrameId, uint64_t> frame_;
  absl::flat_hash_map<uint64_t, BlockId> blocks_;  // By address.
  uint64_t incoming_ = 0;                          // The stack pointer on entry.
  uint64_t steps_ = 0;
};

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTING_ACTIVATION_H_
