// Carries a plan out. It only adds nodes and redirects operands. Whatever is then of no use, such
// as the old counter, is never selected.

#ifndef CHAINDAG_CODEGEN_LOOPS_REWRITER_H_
#define CHAINDAG_CODEGEN_LOOPS_REWRITER_H_

#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/builder/lowering_hooks.h"
#include "chaindag/dag/editor.h"
#include "loops/plan.h"

namespace chaindag::loops {

class Rewriter {
 public:
  Rewriter(Dag& dag, const SimpleLoops& loops, const LoweringHooks& hooks, const Abilities& machine)
      : dag_(dag), loops_(loops), hooks_(hooks), machine_(machine), editor_(dag) {}

  void BeginFunction();
  void Run(const Loop& loop, const Survey& survey, const Plan& plan);
  // It only gives the loop a block that nothing but its entry runs through.
  void MakePreheader(const Loop& loop);
  // Makes the latch compare a counter's new value with a constant, in place of its old one, which
  // would need a register of its own. The counter may have any type.
  void FreshenTest(const Loop& loop);
  // Returns what DagEditor::Finish does.
  const IdVector<NodeId, NodeId>& EndFunction();

 private:
  using Place = DagEditor::Place;
  struct Replacement {
    const Loop* loop = nullptr;
    ValueId value;
  };

  Place EndOf(BlockId block) const { return {block, dag_.block(block).terminator}; }
  Place Before(NodeId id) const { return {dag_.node(id).block, id}; }

  ValueId Constant(uint64_t value);
  ValueId Binary(Place place, Opcode opcode, ValueId a, ValueId b);
  ValueId Offset(Place place, ValueId value, uint64_t offset);
  ValueId Scaled(Place place, ValueId value, uint64_t factor);
  ValueId Compute(Place place, const Sum& sum);

  const Counter& AddCounter(const Recurrence& value, Place place_of_step);
  void Readdress(const Stream::Access& access, ValueId pointer, uint64_t bias);
  void Index(const Stream& stream, const Addressing& how, ValueId counter);
  const Counter& AddPointer(const Stream& stream, const Addressing& how);
  void Compare(BlockId block, ValueId a, ValueId b);
  void Retest(const Survey& survey, const Ending& ending, ValueId tested);
  void ForeseeResults(const Survey& survey);
  void ReplaceResults();
  void NoteStandIns(const Counter& old);

  Dag& dag_;
  const SimpleLoops& loops_;
  const LoweringHooks& hooks_;
  const Abilities& machine_;
  DagEditor editor_;
  // For the users after a loop: what stands for a value of it, as an index into `foreseen_`, or 0.
  IdVector<ValueId, uint32_t> results_;
  std::vector<Replacement> foreseen_;
  NodeId first_result_;  // No earlier node uses one.
  // For a debugger: how a counter that may have died follows from a new one.
  absl::flat_hash_map<ValueId, ValueId> stand_ins_;

  const Loop* loop_ = nullptr;
  Place preheader_;
  std::vector<Counter> added_;
  absl::flat_hash_map<std::tuple<Opcode, ValueId, ValueId>, ValueId> in_preheader_;
};

}  // namespace chaindag::loops

#endif  // CHAINDAG_CODEGEN_LOOPS_REWRITER_H_
