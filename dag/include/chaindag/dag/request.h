// What a front end asked of memory, before any lowering. The order checker holds the code to it.

#ifndef CHAINDAG_DAG_REQUEST_H_
#define CHAINDAG_DAG_REQUEST_H_

#include <cstdint>
#include <optional>

#include "chaindag/dag/mem_operand.h"
#include "chaindag/dag/type.h"

namespace chaindag {

// One call of the builder: an access, a copy or fill, a fence, a call or inline assembly.
struct Request {
  // Its kind, effects, alignment, block and number. It has no location.
  MemOperand asked;
  Type type;                      // Of a single access. None for a copy or fill.
  std::optional<uint64_t> bytes;  // None if only known at run time.
  bool same_thread = false;       // A fence that binds only the compiler.
  // The nodes that it became lie from `first` up to, but without, `end`.
  NodeId first;
  NodeId end;
};

// The instruction that performs `whole` performs `part` too. Both are plain accesses.
struct MergedAccess {
  MemOperandId part;
  MemOperandId whole;
  // On a DAG, the node that was built for `part`. A store's is now a TokenFactor.
  NodeId place;
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_REQUEST_H_
