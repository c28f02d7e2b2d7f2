// The base AAPCS, which passes floats as integers, as LLVM applies it to every type of the IR.
//
// Everything is cut into words, which fill r0 to r3 and go on to the stack. These cores have no
// vector registers, so llc gives each lane of a vector its own words, however narrow it is.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

constexpr int64_t kWord = 4;
constexpr int64_t kDoubleword = 8;

// llc moves an argument to an even register only if its type is aligned to exactly 8 bytes. That
// leaves out fp128, which is aligned to 16.
int64_t ArgumentAlign(Type type) {
  return type.bytes() > kWord && type != f128 ? kDoubleword : kWord;
}

}  // namespace

void Aapcs::AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const {
  ArgumentArea area(out.target().convention().arguments[0].registers, out);
  for (const Parameter& argument : arguments) {
    RefuseFloatRegisters(argument.type, out);
    if (argument.passing == Parameter::Passing::kByValue) {
      Parameter bytes = argument;
      bytes.size = std::max<uint64_t>(bytes.size, 1);
      area.AddBytes(bytes, std::max<int64_t>(argument.align, kWord));
      continue;
    }
    for (unsigned lane = 0; lane < argument.type.lanes(); ++lane) {
      area.Add(ValuePiece::Of(PassedLane(argument.type)),
               lane == 0 ? ArgumentAlign(argument.type) : kWord);
    }
  }
}

// No result skips a register, except a double where llc knows of a floating-point unit.
void Aapcs::AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const {
  ArgumentArea area(out.target().convention().results[0].registers, out);
  for (const Parameter& result : results) {
    RefuseFloatRegisters(result.type, out);
    const Type scalar = PassedLane(result.type);
    for (unsigned lane = 0; lane < result.type.lanes(); ++lane)
      area.Add(ValuePiece::Of(scalar), has_fpu_ && scalar == f64 ? kDoubleword : kWord);
  }
}

// With a floating-point unit, llc's fastcc is the hard-float convention, whatever the triple says.
void Aapcs::RefuseFloatRegisters(Type type, CallAssignment& out) const {
  const Signature& signature = out.signature();
  if (has_fpu_ && type.is_float() && type.element() != f128 && signature.convention == "fastcc" &&
      !signature.is_private && !signature.is_vararg) {
    out.Refuse(absl::StrCat(type.name(), " under fastcc, on a CPU with a floating-point unit,"));
  }
}

Value Lowering::VaArg(Builder& builder, Value list, Type type) const {
  const int64_t align = ArgumentAlign(type);
  const Value next = builder.Load(i32, list);
  const Value first = builder.Binary(Opcode::kAnd, builder.Add(next, align - 1), -align);
  const Type scalar = PassedLane(type);
  const int64_t stride = AlignUp(scalar.bytes(), kWord);
  builder.Store(builder.Add(first, stride * type.lanes()), list);
  Values lanes;
  for (unsigned lane = 0; lane < type.lanes(); ++lane) {
    const Value value = builder.Load(scalar, builder.Add(first, stride * lane), {.align = kWord});
    lanes.push_back(type.is_float() ? value
                                    : builder.Resize(Opcode::kAnyExt, value, type.element()));
  }
  return type.is_vector() ? builder.BuildVector(lanes) : lanes[0];
}

}  // namespace chaindag::thumb
