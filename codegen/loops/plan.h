// Chooses how each client of a loop is served.
//
// A plan costs the instructions of an iteration, a share of those before the loop, and a penalty
// for each register that the machine does not have. Two plans are tried, one with pointers for all
// streams and one with indices where the address modes take them. The better is then improved one
// stream at a time, and taken if it beats the loop as it stands.

#ifndef CHAINDAG_CODEGEN_LOOPS_PLAN_H_
#define CHAINDAG_CODEGEN_LOOPS_PLAN_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "loops/survey.h"

namespace chaindag::loops {

// How a stream gets its addresses.
struct Addressing {
  enum class Kind : uint8_t {
    kKept,
    kIndexed,      // base + (counter << shift)
    kPointer,      // A pointer of its own, which moves at the end of the latch,
    kPostIndexed,  // or in the last access,
    kPreIndexed,   // or in the first.
  };

  bool is_pointer() const { return kind != Kind::kKept && kind != Kind::kIndexed; }

  Kind kind = Kind::kKept;
  Sum start;          // Of the pointer, or else the base.
  uint64_t bias = 0;  // The offset in the stream of an access that needs no displacement.
  unsigned shift = 0;
};

// What the exit test compares.
struct Ending {
  enum class Kind : uint8_t {
    kKept,
    kCounter,    // The new value of counter `index` with `limit`.
    kCountdown,  // With zero, a new counter that starts at `limit`.
    kPointer,    // That of stream `index` with `limit`.
  };

  Kind kind = Kind::kKept;
  Sum limit;
  size_t index = 0;
  bool sees_step = true;          // The pointer has moved by the time of the test.
  bool foresees_results = false;  // They are computed before the loop.
};

struct Plan {
  std::vector<Addressing> streams;
  Ending ending;
  Clients clients = kAllElse;  // Those that still need what the loop had.
};

// Nothing if the loop is best as it is.
std::optional<Plan> ChoosePlan(const Dag& dag, const Loop& loop, const Survey& survey,
                               Abilities& machine, bool for_size);

}  // namespace chaindag::loops

#endif  // CHAINDAG_CODEGEN_LOOPS_PLAN_H_
