// Finds the best pattern for a node.
//
// The patterns for the node's opcode and type are tried best first. One is taken if it passes these
// checks, of which the cheapest come first:
//
//     outline      Do the operands have the right opcodes and type? This is one compare of a word.
//     shape        Does each step of the pattern match its node?
//     cover        May the inner nodes be folded into one instruction with the root?
//     addresses    Does the back end accept each address?
//     cycles       Does any other node lie between two of the folded ones? See fold_checker.h.
//
// So what may be folded is decided once, and not pattern by pattern: an inner node must have a
// single use and lie in the same block, and an instruction that repeats its access takes only
// plain ones.

#ifndef CHAINDAG_ISEL_MATCHER_H_
#define CHAINDAG_ISEL_MATCHER_H_

#include <array>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "address_matcher.h"
#include "chaindag/isel/selector.h"
#include "fold_checker.h"

namespace chaindag {

struct Match {
  const Pattern* pattern = nullptr;
  std::array<ValueId, 32> values;  // By match step.
  absl::InlinedVector<std::pair<uint8_t, Address>, 2> addresses;
  NodeSet nodes;        // Without floating inner nodes, which any number of instructions may fold.
  ValueId new_address;  // None unless the pattern moves its pointer.

  const Address& AddressAt(size_t step) const;
};

// Whether a pattern may be used, or else the check that failed and the match step at which it did.
struct Verdict {
  enum Kind : uint8_t {
    kMatches,
    kShape,
    kNotPlain,
    kNotAligned,
    kRepeatsAccess,
    kTooManyAccesses,
    kFoldingOff,
    kOtherBlock,
    kSecondUse,
    kSharedCompare,
    kSecondResult,
    kLaterAccess,
    kAddress,
    // These three concern the whole set of nodes.
    kCycle,
    kOrderedReads,
    kOutOfBudget,
  };

  Kind kind = kMatches;
  uint8_t step = 0;
};

class Matcher {
 public:
  // `registers` holds a register for each value that selected code already reads.
  Matcher(const Dag& dag, const Target& target, const Uses& uses,
          const IdVector<ValueId, VReg>& registers, AddressMatcher& addresses, FoldChecker& folds,
          bool fold_loads, Selector::Counters& counters);

  bool Find(NodeId root, BlockId block, Match& match);
  // Tries one pattern on `match.values[0]`, in the block of the last Find.
  Verdict Try(const Pattern& pattern, Match& match);

 private:
  // A node's outline has a byte for the opcode of each of its first data operands, one for the size
  // of its access, and then the type of its first data operand. A compare with that turns most
  // patterns away.
  struct Outline {
    uint64_t mask = 0;
    uint64_t bits = 0;
  };

  // A bit for each match step of these kinds.
  struct StepsByKind {
    uint32_t nodes = 0;
    uint32_t addresses = 0;
  };
  // A pattern, with what trying it needs first.
  struct Candidate {
    const Pattern* pattern;
    absl::Span<const MatchStep> steps;
    StepsByKind kinds;
  };
  // Those of one opcode and type, in `outlines_` and `candidates_`.
  struct List {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  static Outline OutlineOf(const Pattern& pattern);
  static StepsByKind StepsOf(const Pattern& pattern);
  uint64_t OutlineOf(const Node& node) const;
  List AddList(Opcode opcode, Type type);
  List ListFor(const Node& node);
  Verdict MatchShape(absl::Span<const MatchStep> steps, Match& match) const;
  bool MatchesStep(const MatchStep& step, ValueId value, const Match& match) const;
  Verdict Cover(const Pattern& pattern, uint32_t steps, Match& match) const;
  Verdict MatchAddresses(const Pattern& pattern, uint32_t steps, Match& match) const;
  // All the checks that follow that of the shape.
  Verdict Judge(const Pattern& pattern, StepsByKind steps, Match& match);

  const Dag& dag_;
  const Target& target_;
  const Uses& uses_;
  const IdVector<ValueId, VReg>& registers_;
  AddressMatcher& addresses_;
  FoldChecker& folds_;
  const bool fold_loads_;
  Selector::Counters& counters_;
  // A list is added when it is first needed. So those in use lie close together, and in the cache.
  absl::flat_hash_map<uint64_t, List> lists_;
  std::vector<Outline> outlines_;
  std::vector<Candidate> candidates_;
  BlockId block_;
};

// The type by which a node's patterns are listed: that of its first result, if that is data.
inline Type ResultType(const Dag& dag, const Node& node) {
  const Type type = dag.TypeOf(node.first_result);
  return type.is_data() ? type : Type();
}

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_MATCHER_H_
