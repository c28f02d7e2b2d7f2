// Keeps one copy of the code with which several blocks end, where they also go on alike.
//
//     a: x; store; call f; jump c          a: x; jump t
//     b: y; store; call f; jump c          b: y; jump t          t: store; call f; jump c
//
// A *tail* is all that runs from some instruction onwards. Tails are numbered as values are, from
// the function's exits backwards: an instruction before equal tails makes equal tails. So one pass
// also finds whole regions that repeat, branches included.
//
// What is known of an access holds only for the path that it came from, so no scheduler may follow.
// Nor may a debugger be told the line of one path, so code from several lines is given line 0.

#ifndef CHAINDAG_CODEGEN_BLOCKS_TAIL_SHARING_H_
#define CHAINDAG_CODEGEN_BLOCKS_TAIL_SHARING_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

class TailSharing {
 public:
  explicit TailSharing(MachineFunction& function) : function_(function) {}

  // Frames are in place, and each block ends in one terminator. It leaves blocks that only jump.
  void Run();

 private:
  using TailId = Id<struct TailTag>;

  struct Tail {
    InstrId first;  // None if it equals no other.
    TailId rest;
    TailId otherwise;  // After a conditional branch.
    // Where it was first seen.
    BlockId block;
    uint32_t index = 0;
    bool can_enter = false;
    BlockId entry;  // The block that will start there, once another wants it.
  };
  struct Info {
    TailId tail;
    BlockId next_part;  // What has been split off its end.
    bool is_seen = false;
  };
  struct Cut {
    BlockId block;
    uint32_t index;
    TailId tail;
  };

  TailId TailAt(BlockId id);
  // The equal tail that is known, or else this one, which then is.
  TailId Intern(const Tail& tail);
  void FindEntrances(BlockId id);
  void Visit(BlockId id);
  void VisitSuccessorsFirst();
  void MergePositions(const Cut& cut);
  void EndWithJump(BlockId id, uint32_t index, BlockId target);
  void Rewrite();

  MachineFunction& function_;
  IdVector<TailId, Tail> tails_;
  std::vector<TailId> table_;  // A hash table of them.
  IdVector<BlockId, Info> info_;
  std::vector<Cut> cuts_;
  std::vector<bool> can_enter_;  // Before each instruction of one block.
  std::vector<std::pair<BlockId, uint32_t>> path_;
  std::vector<BlockId> order_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BLOCKS_TAIL_SHARING_H_
