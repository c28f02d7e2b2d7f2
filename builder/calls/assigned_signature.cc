#include "calls/assigned_signature.h"

#include <algorithm>
#include <bit>
#include <bitset>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

using Passing = Parameter::Passing;

// Each is an operand of the call, and an instruction has at most 255.
constexpr size_t kMaxRegisters = 200;

// Sums of such sizes cannot overflow.
constexpr uint64_t kMaxByValueSize = uint64_t{1} << 48;

// Any convention may take fastcc and coldcc to be its own.
bool HasConvention(const LoweringHooks& hooks, absl::string_view name) {
  if (&hooks.ConventionFor({.convention = name}) != &hooks.ConventionFor({})) return true;
  return name == "fastcc" || name == "coldcc" || hooks.Satisfies(name) ||
         absl::c_linear_search(hooks.HandlerKinds(), name);
}

size_t CountRegisters(const CallAssignment& assignment) {
  return absl::c_count_if(assignment.locations(),
                          [](const Location& each) { return each.reg != PhysReg::kNone; });
}

// A back end's mistake must become an error: each lane needs a piece, and each part a location.
bool Covers(const CallAssignment& assignment, absl::Span<const Parameter> parameters) {
  absl::Span<const ValuePiece> pieces = assignment.pieces();
  for (const Parameter& parameter : parameters) {
    for (unsigned lane = 0; lane < parameter.type.lanes(); pieces.remove_prefix(1)) {
      if (pieces.empty()) return false;
      const ValuePiece& piece = pieces.front();
      const uint32_t parts = piece.by_reference ? 1 : assignment.LayoutOf(piece.carrier).count;
      if (parameter.passing == Passing::kByValue ? piece.num_locations == 0
                                                 : piece.num_locations != parts)
        return false;
      lane += piece.widened.lanes();
    }
  }
  return pieces.empty();
}

// Nothing if the locations are sound.
const char* FaultInLocations(const CallAssignment& assignment) {
  size_t recorded = 0;
  for (const ValuePiece& piece : assignment.pieces()) recorded += piece.num_locations;
  if (recorded != assignment.locations().size()) return "must call Begin before it adds a location";
  std::bitset<kMaxUnits> used;
  for (const Location& location : assignment.locations()) {
    if (location.reg != PhysReg::kNone) {
      for (const RegUnit unit : assignment.target().unit_list(location.reg)) {
        if (used[unit]) return "gave one register to two values";
        used[unit] = true;
      }
    } else if (!location.type.is_none() && location.offset >= assignment.stack_size()) {
      return "gave a value no register, and no place from TakeStack";
    }
  }
  return nullptr;
}

bool Check(Lowering& lowering, const CallAssignment& assignment,
           absl::Span<const Parameter> parameters) {
  if (!assignment.refusal().empty()) {
    lowering.Fail(absl::StrCat("passing ", assignment.refusal(), " is not supported"));
    return false;
  }
  const char* fault = FaultInLocations(assignment);
  if (fault == nullptr && !Covers(assignment, parameters))
    fault = "must give one location to each part of a value";
  if (fault != nullptr) lowering.Fail(absl::StrCat("the back end's convention ", fault));
  return fault == nullptr;
}

}  // namespace

AssignedSignature::AssignedSignature(Lowering& lowering, const Signature& signature)
    : arguments_(lowering.target, signature), results_(lowering.target, signature) {
  const Convention& convention = lowering.hooks.ConventionFor(signature);
  convention.AssignResults(signature.results, results_);
  returns_in_memory_ = results_.stack_size() != 0 ||
                       std::ranges::any_of(results_.pieces(), &ValuePiece::by_reference);

  absl::Span<const Parameter> arguments = signature.parameters;
  std::vector<Parameter> with_pointer;
  if (returns_in_memory_) {
    with_pointer = {{lowering.target.pointer_type(), Passing::kHiddenResult}};
    with_pointer.insert(with_pointer.end(), arguments.begin(), arguments.end());
    arguments = with_pointer;
  }
  convention.AssignArguments(arguments, arguments_);
  if (arguments_.locations().size() + results_.locations().size() > kMaxRegisters &&
      CountRegisters(arguments_) + CountRegisters(results_) > kMaxRegisters)
    arguments_.Refuse(absl::StrCat("arguments and results in over ", kMaxRegisters, " registers"));
  ok_ = Check(lowering, results_, signature.results) && Check(lowering, arguments_, arguments);
}

void CheckSignature(const CallCheck& check, const Lowering& lowering, const Signature& signature) {
  const Type pointer = lowering.target.pointer_type();
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    const OperandName type("signature.parameters[].type", i);
    check.ValueType(type, parameter.type)
        .Alignment({"signature.parameters[].align", i}, parameter.align, /*may_be_zero=*/true);
    if (parameter.passing < Passing::kByValue) continue;
    check
        .Enumerator({"signature.parameters[].passing", i}, parameter.passing,
                    Passing::kHiddenResult)
        .That(parameter.type == pointer, type, " is ", parameter.type, ", expected ", pointer)
        .That(parameter.size <= kMaxByValueSize, OperandName("signature.parameters[].size", i),
              " is ", parameter.size, ", which no machine can pass");
  }
  for (size_t i = 0; i < signature.results.size(); ++i) {
    const Parameter& result = signature.results[i];
    check.ValueType({"signature.results[].type", i}, result.type)
        .Alignment({"signature.results[].align", i}, result.align, /*may_be_zero=*/true)
        .That(result.passing < Passing::kByValue, OperandName("signature.results[].passing", i),
              " is only for a parameter");
  }
  if (!signature.convention.empty()) {
    check.That(HasConvention(lowering.hooks, signature.convention), "signature.convention is ",
               signature.convention, ", which this machine does not have");
  }
}

void CheckValues(const CallCheck& check, const char* list, const char* each,
                 absl::Span<const Parameter> parameters, absl::Span<const Value> values) {
  if (!check.That(values.size() == parameters.size(), "the number of ", list, " is ", values.size(),
                  ", expected ", parameters.size())) {
    return;
  }
  for (size_t i = 0; i < values.size(); ++i)
    check.Operand({each, i}, values[i], parameters[i].type);
}

void AssignResults(const Lowering& lowering, absl::Span<const Parameter> results,
                   CallAssignment& out) {
  lowering.hooks.ConventionFor(out.signature()).AssignResults(results, out);
}

absl::InlinedVector<int64_t, 4> ResultOffsets(const Target& target, const Signature& signature) {
  absl::InlinedVector<int64_t, 4> offsets;
  int64_t end = 0;
  for (const Parameter& result : signature.results) {
    const int64_t align =
        std::min(std::bit_ceil(result.type.bytes()), target.convention().stack_align);
    offsets.push_back(result.member.count != 0 ? result.member.offset : AlignUp(end, align));
    end = std::max(end, offsets.back() + AlignUp(result.type.bytes(), align));
  }
  offsets.push_back(end);
  return offsets;
}

void AssumeExtended(Lowering& lowering, const Parameter& parameter, ValueId part) {
  if (!IsScalarInteger(parameter.type)) return;
  KnownBits& known = lowering.nodes.known();
  if (parameter.passing == Passing::kZeroExtended)
    known.AssumeZeroExtended(part, parameter.type.bits());
  if (parameter.passing == Passing::kSignExtended)
    known.AssumeSignExtended(part, parameter.type.bits());
}

Value IncomingStackAddress(Lowering& lowering, int64_t offset, int64_t size) {
  const FrameId object = lowering.dag.frame.objects.Add(
      {.kind = FrameObject::Kind::kIncomingArgument, .size = size, .offset = offset});
  return lowering.Wrap(lowering.dag.Leaf(Opcode::kFrameIndex, lowering.target.pointer_type(),
                                         {.ref = object.index()}));
}

}  // namespace chaindag
