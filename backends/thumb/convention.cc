// The AAPCS, as LLVM applies it to every type of the IR.
//
// The base convention cuts everything into words, which fill r0 to r3 and go on to the stack. These
// cores have no vector registers, so llc gives each lane of a vector its own words, however narrow.
//
// The hard-float variant takes floats out of that sequence. Each gets the first free one of s0 to
// s15, or of the doubles that pairs of those make, even if that fills a gap:
//
//     f(float a, double b, float c)        a in s0, b in d1 (s2 and s3), c in s1
//
// Up to four floats of one type, as a struct or an array, are a *homogeneous aggregate*. That takes
// adjacent registers or none. Once a float has gone on the stack, all later ones do.

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

constexpr int64_t kWord = 4;
constexpr int64_t kDoubleword = 8;
constexpr size_t kMostMembers = 4;

using Parameters = absl::Span<const Parameter>;

// llc moves an argument to an even register only if its type is aligned to exactly 8 bytes. That
// leaves out fp128, which is aligned to 16.
int64_t ArgumentAlign(Type type) {
  return type.bytes() > kWord && type != f128 ? kDoubleword : kWord;
}

bool HasFloats(Type type) { return type.element() == f32 || type.element() == f64; }

// Vectors of 64 or 128 bits count as members too, and so does one that stands alone.
bool IsHomogeneous(Parameters members) {
  const Type first = members[0].type;
  const auto is_like_first = [&](const Parameter& member) {
    return member.type.is_vector() ? first.is_vector() && member.type.bits() == first.bits()
                                   : member.type == first;
  };
  return members.size() <= kMostMembers && std::ranges::all_of(members, is_like_first) &&
         (first.is_vector() ? first.bits() == 64 || first.bits() == 128 : HasFloats(first));
}

class Assigner {
 public:
  Assigner(const Processor& processor, bool passes_floats, CallAssignment& out)
      : processor_(processor), passes_floats_(passes_floats), out_(out) {}

  // A scalar, a vector, or all the members of an aggregate.
  void AssignArgument(Parameters members) {
    const Parameter& first = members[0];
    if (first.passing == Parameter::Passing::kByValue) {
      Parameter bytes = first;
      bytes.size = std::max<uint64_t>(bytes.size, 1);
      return ArgumentArea(List(kWords), out_)
          .AddBytes(bytes, std::max<int64_t>(first.align, kWord));
    }
    if (passes_floats_ &&
        (IsHomogeneous(members) || (first.member.is_array && first.type.is_integer())))
      return AssignTogether(members);
    for (const Parameter& member : members) {
      const Type lane = PassedLane(member.type);
      for (unsigned i = 0; i < member.type.lanes(); ++i) {
        InUnit(lane) ? AddFloats(lane, 1, lane.bytes())
                     : AddWords(lane, i == 0 ? ArgumentAlign(member.type) : kWord);
      }
    }
  }

  // No result skips a core register, except a double where there is a floating-point unit.
  void AssignResult(Type type) {
    const Type lane = PassedLane(type);
    for (unsigned i = 0; i < type.lanes(); ++i) {
      InUnit(lane) ? AddFloats(lane, 1, kWord)
                   : AddWords(lane, processor_.has_fpu() && lane == f64 ? kDoubleword : kWord);
    }
  }

 private:
  // The places of the description's lists.
  enum Kind : uint8_t { kWords, kSingles, kDoubles };

  absl::Span<const PhysReg> List(Kind kind) const {
    return Tables().convention.arguments[kind].registers;
  }
  bool InUnit(Type type) const { return passes_floats_ && HasFloats(type); }

  void AlignWords(int64_t align) {
    if (align == kDoubleword)
      out_.Close(List(kWords).first(AlignUp(out_.CountUsed(List(kWords)), 2)));
  }

  void AddWords(Type scalar, int64_t align) {
    const Type bits = Type::Integer(scalar.bits());
    AlignWords(align);
    out_.Begin({scalar, bits});
    for (uint32_t word = 0; word < out_.LayoutOf(bits).count; ++word)
      out_.AddRegisterOrStack(i32, List(kWords), kWord, word == 0 ? align : kWord);
  }

  void AssignTogether(Parameters members) {
    const Parameter& first = members[0];
    const Type lane = PassedLane(first.type);
    size_t count = 0;
    for (const Parameter& member : members) {
      count += member.type.lanes();
      if (member.type.element() != lane && (HasFloats(lane) || member.type.is_float()))
        return out_.Refuse("an aggregate of vectors with different kinds of lanes");
    }
    const int64_t natural = ArgumentAlign(first.type);
    const int64_t asked = std::max(first.align, first.member.align);
    const int64_t align = asked == 0 ? natural : asked <= kWord ? kWord : kDoubleword;
    if (HasFloats(lane)) return AddFloats(lane, count, align);

    // It may lie partly on the stack only if nothing is there yet.
    AlignWords(natural);
    size_t words = out_.CountUsed(List(kWords));
    for (const Parameter& member : members)
      words += member.type.lanes() * out_.LayoutOf(PassedLane(member.type)).count;
    if (words > List(kWords).size() && out_.stack_size() != 0) {
      out_.Close(List(kWords));
      out_.TakeStack(0, align);
    }
    for (const Parameter& member : members) {
      for (unsigned i = 0; i < member.type.lanes(); ++i) AddWords(PassedLane(member.type), kWord);
    }
  }

  // So many floats, in adjacent registers or else on the stack.
  void AddFloats(Type type, size_t count, int64_t align) {
    if (!processor_.has_fpu())
      out_.Refuse(
          absl::StrCat(type.name(), " by the hard-float ABI, with no floating-point unit,"));
    const absl::Span<const PhysReg> list = List(type == f32 ? kSingles : kDoubles);
    const auto is_free = [&](PhysReg reg, bool /*wanted*/) { return out_.IsFree(reg); };
    const auto found = std::ranges::search_n(list, static_cast<ptrdiff_t>(count), true, is_free);
    if (found.empty()) out_.Close(list);
    for (size_t i = 0; i < count; ++i)
      found.empty() ? AddOnStack(type, i == 0 ? align : kWord) : AddInRegister(type, found[i]);
  }

  void AddOnStack(Type type, int64_t align) {
    const Layout layout = out_.LayoutOf(type);
    out_.Begin(ValuePiece::Of(type));
    for (uint32_t part = 0; part < layout.count; ++part)
      out_.AddRegisterOrStack(layout.part, {}, layout.part.bytes(), part == 0 ? align : kWord);
  }

  // A unit without doubles still passes them, as two singles.
  void AddInRegister(Type type, PhysReg reg) {
    out_.Close({reg});
    if (type == f32 || out_.target().IsLegal(type)) {
      out_.Begin(ValuePiece::Of(type));
      return out_.Add({type, reg});
    }
    out_.Begin({type, Type::Vector(f32, 2)});
    for (const PhysReg half : List(kSingles).subspan(NumberOf(reg), 2)) out_.Add({f32, half});
  }

  const Processor& processor_;
  const bool passes_floats_;
  CallAssignment& out_;
};

}  // namespace

void Aapcs::AssignArguments(Parameters arguments, CallAssignment& out) const {
  Assigner assigner(processor_, passes_floats_, out);
  while (!arguments.empty()) {
    const size_t count = std::clamp<size_t>(arguments[0].member.count, 1, arguments.size());
    assigner.AssignArgument(arguments.first(count));
    arguments.remove_prefix(count);
  }
}

void Aapcs::AssignResults(Parameters results, CallAssignment& out) const {
  Assigner assigner(processor_, passes_floats_, out);
  for (const Parameter& result : results) assigner.AssignResult(result.type);
}

// The run-time ABI's own functions keep to the base convention everywhere. Under fastcc llc uses
// the floating-point unit, whatever the triple says.
const Convention& Lowering::ConventionFor(const Signature& signature) const {
  if (signature.is_vararg || signature.convention == "arm_aapcscc" ||
      absl::StartsWith(signature.library_function, "__aeabi_"))
    return base_;
  const bool passes_floats =
      signature.convention == "fastcc"
          ? processor_.has_fpu()
          : processor_.is_hard_float || signature.convention == "arm_aapcs_vfpcc";
  return passes_floats ? hard_float_ : base_;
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
