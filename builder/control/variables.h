// A front end's variables, which become values and phis.
//
// Within a block, Get gives what Set was given. Where the block has not set the variable, Get gives
// a placeholder: a phi without inputs. When the function ends and all its edges are known,
// phi_placement.cc finds what each placeholder stands for:
//
//     entry:  n = a;  i = 0                 entry:
//     loop:   i = ?i + 1            =>      loop:   i = phi 0, next;  next = i + 1
//             if (i < ?n) goto loop                 if (next < a) goto loop

#ifndef CHAINDAG_BUILDER_CONTROL_VARIABLES_H_
#define CHAINDAG_BUILDER_CONTROL_VARIABLES_H_

#include <cstdint>
#include <vector>

#include "call_check.h"
#include "control/dominators.h"

namespace chaindag {

class Lowering;

// One legal part of a variable.
struct VariablePart {
  struct Mention {
    BlockId block;
    ValueId value;
  };

  ValueId zero;                 // What it starts as.
  std::vector<Mention> reads;   // The placeholders, one at most for each block.
  std::vector<Mention> writes;  // The last in each block.
};

class Variables {
 public:
  explicit Variables(DagWriter& writer) : writer_(writer) {}

  void Clear();

  Variable Declare(Type type);
  // Whether it is one of this function's. If not, the function fails.
  bool IsOwn(const CallCheck& check, Variable variable) const;
  void Set(Variable variable, Value value);
  Value Get(Variable variable);

  bool has_placeholders() const { return has_placeholders_; }
  absl::Span<const VariablePart> parts() const { return parts_; }

 private:
  struct State {
    size_t first_part;
    BlockId block;  // The last that mentioned it,
    Value value;    // and what it held there.
  };

  DagWriter& writer_;
  std::vector<State> states_;
  std::vector<VariablePart> parts_;
  bool has_placeholders_ = false;
};

// phi_placement.cc
// Resolves the placeholders. The front end's own phis have their inputs by now.
void PlacePhis(Lowering& lowering, const Dominators& dominators);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CONTROL_VARIABLES_H_
