// Settles what depends on where code lies: which jumps are needed, where literals go, and how far
// each branch must reach (branch relaxation).
//
//     ldr r0, =1000000                ldr r0, .L1
//     ...                             ...
//     b .Lnext                        b .Lnext
//                                .L1: .long 1000000          a literal pool, where nothing runs
//
// Literals are placed first, as if every branch had its longest form. Branches then start short and
// only grow, so no literal is ever pushed out of reach. All sizes are upper bounds.

#ifndef CHAINDAG_CODEGEN_PLACE_PLACEMENT_H_
#define CHAINDAG_CODEGEN_PLACE_PLACEMENT_H_

#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/codegen/emission_hooks.h"

namespace chaindag {

// At most, by the tables alone. Inline assembly is estimated from its text.
uint32_t DeclaredSize(const MachineFunction& function, InstrId id);

class Placement {
 public:
  Placement(MachineFunction& function, const EmissionHooks& hooks);

  // Afterwards a block may end in two branches, in none, or in literals. In unoptimised code a
  // jump keeps its line, and stays if it is all that its block does.
  absl::Status Run();

 private:
  struct Literal {
    Operand value;
    SymbolId label;
  };
  // Bounds on a distance in bytes. The lower one matters for a branch that cannot be too close to
  // its target.
  struct Offset {
    int64_t most = 0;
    int64_t least = 0;
  };

  // A block's start, or a branch with a limited reach. The code between two landmarks never changes
  // size, so each round of relaxation visits only them.
  struct Landmark {
    BlockId block;
    InstrId branch;
    Offset gap;  // From the one before.
    Offset offset;
  };

  bool HasJumpToKeep(BlockId id, BlockId next) const;
  // Returns whether control can run on into the next block.
  bool AddJumps(BlockId id, BlockId next);
  uint32_t SizeOf(InstrId id) const;
  uint32_t LongestSizeOf(InstrId id) const;
  void Advance(Offset& offset, InstrId id, bool assume_longest) const;
  // Of the pending pool, with this many more literals, a jump over it, and its alignment.
  int64_t PoolSize(size_t more) const;
  void PlaceLiterals();
  // `sizes` has the longest size of each instruction.
  void PlaceLiterals(BlockId id, const uint32_t* sizes);
  void FlushPool(std::vector<InstrId>& out);
  // Makes two instructions of a compare and branch that ends the block, or is before its jump.
  void Split(Landmark& landmark, bool assume_longest);
  void FindLandmarks(bool assume_longest);
  // Returns whether any branch grew.
  absl::StatusOr<bool> GrowBranches(bool assume_longest);

  MachineFunction& function_;
  const EmissionHooks& hooks_;
  bool has_literals_ = false;
  uint8_t shortest_size_ = UINT8_MAX;  // Of the machine's instructions.
  IdVector<BlockId, bool> falls_through_;
  std::vector<Literal> pool_;
  int64_t offset_ = 0;
  int64_t deadline_ = 0;  // The pending pool must end by here.
  std::vector<InstrId> rewritten_;
  std::vector<uint32_t> sizes_;
  std::vector<Landmark> landmarks_;
  IdVector<BlockId, Offset> offsets_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PLACE_PLACEMENT_H_
