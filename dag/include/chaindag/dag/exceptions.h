// What a function tells the unwinder, in the terms of the Itanium ABI.
//
// An *invoke* is a call that comes back in one of two places. It is glued to its block's `br`:
//
//     call ═ br ──▶ successor 0     the call returned; the block reads its results from registers
//               └─▶ successor 1     it threw; the block reads the exception and the selector
//
// No other edge leads to either successor, and neither has phis. So nothing ever has to be put on
// an invoke's edges. A front end's landing pad is an ordinary block, to which successor 1 branches.

#ifndef CHAINDAG_DAG_EXCEPTIONS_H_
#define CHAINDAG_DAG_EXCEPTIONS_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/dag/ids.h"

namespace chaindag {

// A reason for an exception to stop at a landing pad. A type is a symbol that the personality
// function understands, such as a std::type_info. None stands for a null pointer there.
struct Clause {
  enum class Kind : uint8_t { kCatch, kFilter, kCleanup };

  // An exception of this type, or by default of any. The selector is the type's number.
  static Clause Catch(SymbolId type = {}) { return {Kind::kCatch, {type}}; }
  // An exception of none of these types. The selector is negative.
  static Clause Filter(std::vector<SymbolId> allowed) {
    return {Kind::kFilter, std::move(allowed)};
  }
  // Any exception that no other clause stops. The selector is 0, and the pad must resume.
  static Clause Cleanup() { return {Kind::kCleanup, {}}; }

  Kind kind = Kind::kCleanup;
  std::vector<SymbolId> types;
};

using Clauses = std::vector<Clause>;  // The first that applies is taken.
using ClausesId = Id<struct ClausesTag>;

// Where the unwinder leaves its two values.
struct ExceptionRegisters {
  PhysReg exception = PhysReg::kNone;
  PhysReg selector = PhysReg::kNone;
};

// A block's successors, if it ends in an invoke.
inline constexpr uint32_t kReturnEdge = 0;
inline constexpr uint32_t kUnwindEdge = 1;

class ExceptionInfo {
 public:
  void Clear();
  // Types are numbered from 1, as they are first met.
  uint32_t AddType(SymbolId type);
  uint32_t NumberOf(SymbolId type) const { return numbers_.at(type); }
  const std::vector<SymbolId>& types() const { return types_; }
  // This numbers their types too.
  ClausesId AddClauses(Clauses clauses);
  const Clauses& clauses(ClausesId id) const { return clauses_[id]; }

  SymbolId personality;          // None if the function has no exception table.
  ExceptionRegisters registers;  // The machine's. Builder::EndFunction sets them.

 private:
  std::vector<SymbolId> types_;
  absl::flat_hash_map<SymbolId, uint32_t> numbers_;
  IdVector<ClausesId, Clauses> clauses_;
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_EXCEPTIONS_H_
