// The standard calling convention, as LLVM applies it to every type of the IR.
//
//     a float that the ABI knows     a float register, while they last, and then as an integer
//     up to one word                 a register, or else a slot
//     up to two words                two registers, a register and a slot, or an aligned place
//     more                           the address of a copy

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "hooks.h"

namespace chaindag::riscv {
namespace {

using Passing = Parameter::Passing;

class Assigner {
 public:
  Assigner(const Processor& processor, bool has_results, CallAssignment& out)
      : processor_(processor),
        word_(processor.word()),
        has_results_(has_results),
        lists_(has_results ? out.target().convention().results
                           : out.target().convention().arguments),
        out_(out) {}

  void Assign(const Parameter& parameter) {
    const Type type = parameter.type;
    if (parameter.passing == Passing::kByValue) return AddReference(type);
    if (type.is_vector()) return AssignVector(parameter);
    if (type.bits() > 2 * word_.bits())
      return AddReference(type.is_float() ? type : Type::Integer(std::bit_ceil(type.bits())));
    if (!TakeFloatRegister(parameter))
      type.bits() <= word_.bits() ? AssignWord(parameter) : AssignTwoWords(parameter);
  }

 private:
  absl::Span<const PhysReg> integers() const { return lists_[0].registers; }
  void AddWord() { out_.AddRegisterOrStack(word_, integers(), word_.bytes(), word_.bytes()); }
  void AddReference(Type copy) {
    out_.Begin(ValuePiece::Reference(copy));
    AddWord();
  }

  bool TakeFloatRegister(const Parameter& parameter) {
    const Type type = parameter.type;
    if (!type.is_float() || type.bytes() > processor_.abi_float_bytes || parameter.is_unnamed)
      return false;
    const PhysReg reg = out_.Take(lists_[1].registers);
    if (reg == PhysReg::kNone) return false;
    out_.Begin(ValuePiece::Of(type));
    out_.Add({type, reg});
    return true;
  }

  // RV64 holds an i32 sign-extended. One that may not arrive so is cut from a whole register.
  bool TravelsAsHeld(const Parameter& parameter) const {
    const bool is_for_library = !has_results_ && !out_.signature().library_function.empty();
    return parameter.type.is_integer() && out_.IsFree(integers().back()) &&
           (parameter.type != i32 || parameter.passing == Passing::kSignExtended || is_for_library);
  }

  void AssignWord(const Parameter& parameter) {
    const Type type = parameter.type;
    if (TravelsAsHeld(parameter)) {
      out_.Begin(ValuePiece::Of(type));
      return out_.Add({out_.LayoutOf(type).part, out_.Take(integers())});
    }
    out_.Begin({type.is_float() ? type : word_, word_});
    AddWord();
  }

  void AlignTwoWords(const Parameter& parameter) {
    if (processor_.has_embedded_abi || has_results_) return;
    if (parameter.is_unnamed) out_.Close(integers().first(AlignUp(out_.CountUsed(integers()), 2)));
    if (!out_.IsFree(integers().back()) && out_.stack_size() % (2 * word_.bytes()) != 0)
      out_.TakeStack(word_.bytes(), word_.bytes());
  }

  void AssignTwoWords(const Parameter& parameter) {
    const Type type = parameter.type;
    AlignTwoWords(parameter);
    out_.Begin({type, type.is_float() ? Type::Integer(type.bits()) : type});
    AddWord();
    AddWord();
  }

  // C passes no vector as such. Each lane travels alone, unless that takes over two integer words.
  // The copy that then travels has at least a word for each lane.
  void AssignVector(const Parameter& parameter) {
    const Type type = parameter.type;
    const bool is_private = out_.signature().is_private;
    if (!is_private && processor_.Has("zve32x"))
      return out_.Refuse("a vector under the V extension");
    Parameter lane = parameter;
    lane.type = PassedLane(type);
    const bool as_floats = type.is_float() && lane.type.bytes() <= processor_.float_bytes;
    const int64_t lane_bits = AlignUp(lane.type.bits(), word_.bits());
    if (is_private || has_results_ || as_floats || type.lanes() * lane_bits <= 2 * word_.bits()) {
      if (!as_floats && type.lanes() == 2 && std::bit_ceil(type.bytes()) == 2 * word_.bytes())
        AlignTwoWords(parameter);
      for (unsigned i = 0; i < type.lanes(); ++i) Assign(lane);
    } else if (type.is_integer()) {
      AddReference(type.WithElement(Type::Integer(lane_bits)));
    } else {
      lane_bits == lane.type.bits() ? AddReference(type) : out_.Refuse(type.name());
    }
  }

  const Processor& processor_;
  const Type word_;
  const bool has_results_;
  const absl::Span<const PassIn> lists_;
  CallAssignment& out_;
};

}  // namespace

void StandardConvention::AssignArguments(absl::Span<const Parameter> arguments,
                                         CallAssignment& out) const {
  Assigner assigner(processor_, /*has_results=*/false, out);
  for (const Parameter& argument : arguments) assigner.Assign(argument);
  // LLVM's fastcc differs only where a value does not get the first kind of register that it could.
  const auto differs = [&](const ValuePiece& piece) {
    return piece.by_reference ||
           (piece.carrier != piece.widened && out.target().IsLegal(piece.widened));
  };
  const Signature& signature = out.signature();
  if (signature.convention == "fastcc" && !signature.is_private &&
      (out.stack_size() != 0 || std::ranges::any_of(out.pieces(), differs))) {
    out.Refuse("these arguments under fastcc, to a function that other code can reach,");
  }
}

void StandardConvention::AssignResults(absl::Span<const Parameter> results,
                                       CallAssignment& out) const {
  // No more than two values come back in registers, even if others are free.
  uint32_t values = 0;
  for (const Parameter& result : results) values += out.LayoutOf(result.type).count;
  if (values > 2) {
    for (const PassIn& list : out.target().convention().results) out.Close(list.registers);
  }
  Assigner assigner(processor_, /*has_results=*/true, out);
  for (const Parameter& result : results) assigner.Assign(result);
}

}  // namespace chaindag::riscv
