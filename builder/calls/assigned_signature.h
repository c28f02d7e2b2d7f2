// A signature, with the place that its convention gives to each argument and result.

#ifndef CHAINDAG_BUILDER_CALLS_ASSIGNED_SIGNATURE_H_
#define CHAINDAG_BUILDER_CALLS_ASSIGNED_SIGNATURE_H_

#include "calls/pieces.h"

namespace chaindag {

class AssignedSignature {
 public:
  // The signature must be valid. One that the convention refuses makes the function fail.
  AssignedSignature(Lowering& lowering, const Signature& signature);

  bool ok() const { return ok_; }
  // Whether the results go through memory. A hidden pointer to it is then the first argument.
  bool returns_in_memory() const { return returns_in_memory_; }
  const CallAssignment& arguments() const { return arguments_; }
  const CallAssignment& results() const { return results_; }

 private:
  CallAssignment arguments_;
  CallAssignment results_;
  bool returns_in_memory_ = false;
  bool ok_ = false;
};

// Walks over an assignment, one parameter at a time.
class PieceCursor {
 public:
  explicit PieceCursor(const CallAssignment& assignment)
      : piece_(assignment.pieces().data()), location_(assignment.locations().data()) {}

  // Calls `visit(piece, its first lane, its locations)` for each piece of the next parameter.
  template <typename Visit>
  void ForEachPiece(Type type, Visit visit) {
    for (unsigned lane = 0; lane < type.lanes(); ++piece_) {
      visit(*piece_, lane, absl::Span<const Location>(location_, piece_->num_locations));
      lane += piece_->widened.lanes();
      location_ += piece_->num_locations;
    }
  }

 private:
  const ValuePiece* piece_;
  const Location* location_;
};

void CheckSignature(const CallCheck& check, const Lowering& lowering, const Signature& signature);
// The values have the parameters' types. `each` names one of them: "arguments[]".
void CheckValues(const CallCheck& check, const char* list, const char* each,
                 absl::Span<const Parameter> parameters, absl::Span<const Value> values);

// Asks the signature's convention about some results alone.
void AssignResults(const Lowering& lowering, absl::Span<const Parameter> results,
                   CallAssignment& out);
// For results that go through memory: the offset of each, and then the size of all.
absl::InlinedVector<int64_t, 4> ResultOffsets(const Target& target, const Signature& signature);

// Tells the simplifier what the other side has put above an extended integer.
void AssumeExtended(Lowering& lowering, const Parameter& parameter, ValueId part);
// The address of part of this function's own stack arguments.
Value IncomingStackAddress(Lowering& lowering, int64_t offset, int64_t size);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CALLS_ASSIGNED_SIGNATURE_H_
