// What the builder asks a back end, where tables cannot say.

#ifndef CHAINDAG_BUILDER_LOWERING_HOOKS_H_
#define CHAINDAG_BUILDER_LOWERING_HOOKS_H_

#include <optional>
#include <string>
#include <vector>

#include "chaindag/builder/builder.h"

namespace chaindag {

class Convention;  // See convention.h.

// Where a function's variable arguments begin.
struct VarArgs {
  // For each of the convention's argument lists, how many registers the named arguments took.
  absl::InlinedVector<uint32_t, 2> registers_used;
  Value stack;  // Of the first one on the stack, or of its slot below if registers precede that.
  Value saved;  // What SaveVarArgs returned.
};

// What one letter of an inline assembly constraint allows.
struct AsmConstraint {
  ClassId reg_class = ClassId::kNone;
  PhysReg reg = PhysReg::kNone;
  std::optional<std::pair<int64_t, int64_t>> immediate;  // The least and the greatest.
  bool memory = false;  // It prints as an address that is a register alone.
  // For an output that reports the flags: text that runs after the statement and sets the register.
  // Each % in it stands for the operand's number.
  std::string read_flags;
  bool (*accepts)(int64_t constant) = nullptr;  // For immediates that are no range.

  static AsmConstraint Range(int64_t least, int64_t greatest) {
    return {.immediate = {{least, greatest}}};
  }
};

// Where a modifier of inline assembly points, in an operand that takes several registers.
struct AsmOperandPart {
  unsigned index = 0;  // Of the register, least significant first.
  char modifier = 0;   // How to print that one.
};

// How a machine calls a Profiler. By default, as a C function without arguments.
struct ProfilerCall {
  bool passes_return_address = false;
  // In place of an ordinary call: an instruction that stands before the prologue, and preserves all
  // arguments. Its one operand is the function's symbol.
  MachineOpcode before_prologue = kNoOpcode;
};

// Each default either suits a simple machine, or reports the feature as unsupported.
class LoweringHooks {
 public:
  virtual ~LoweringHooks() = default;

  // The address of a symbol, which may be thread-local or lie in another shared object.
  virtual Value GlobalAddress(Builder& builder, SymbolId symbol) const;
  // Whether a constant may be added to this symbol within a relocation.
  virtual bool FoldsOffset(int64_t /*offset*/) const { return true; }
  // Whether code may be loaded anywhere, so that jump tables hold distances.
  virtual bool IsPositionIndependent() const { return false; }

  // Whether the ABI has this scalar type, with the library functions that the tables make
  // necessary.
  virtual bool HasFloat(Type type) const { return type != f16 && type != f80; }
  // What the C library adds to a name such as "sin" for this type. `long double` takes "l".
  virtual absl::string_view MathSuffix(Type type) const {
    return type == f32 ? "f" : type == f64 ? "" : type == f80 ? "l" : "f128";
  }
  // Whether Builder::MultiplyAdd uses the machine's pattern for fma.
  virtual bool FusesMultiplyAdd() const { return true; }
  // What __ltsf2 and its kin return.
  virtual Type FloatCompareType(Type c_int) const { return c_int; }
  // The function attributes or calling conventions that make an interrupt handler, by LLVM's names.
  // The first that a function has decides its kind. Its frame saves every register that it writes.
  virtual std::vector<std::string> HandlerKinds() const { return {}; }
  // Whether ordinary code already does what a function attribute or a calling convention asks,
  // which is otherwise refused. The name is LLVM's: "interrupt", say.
  virtual bool Satisfies(absl::string_view /*name*/) const { return false; }
  // Why the function, as it was built, cannot be compiled with these options, if it cannot.
  virtual absl::Status Check(const Dag& /*dag*/, const FunctionOptions& /*options*/) const {
    return absl::OkStatus();
  }
  // Where the unwinder leaves its values, if the machine has the Itanium ABI's exceptions. Its
  // frames must then describe each saved register to the unwinder.
  virtual std::optional<ExceptionRegisters> RegistersAtLandingPad() const { return std::nullopt; }
  // A function without arguments that ends a clean-up under this personality, in place of
  // _Unwind_Resume. Empty if there is none.
  virtual absl::string_view EndOfCleanup(absl::string_view /*personality*/) const { return ""; }

  // The word that canaries are copies of. The default reads __stack_chk_guard.
  virtual Value LoadStackGuard(Builder& builder) const;
  // Nothing if the machine has no profiler of this style.
  virtual std::optional<ProfilerCall> ProfilerCallFor(Profiler::Style /*style*/) const {
    return std::nullopt;
  }
  virtual void Prefetch(Builder& /*builder*/, Value /*address*/, PrefetchHint /*hint*/) const {}

  // The convention of a function or a call, which must outlive the builder. The default is the
  // description's. Every register that any convention passes an argument in must be in one of the
  // description's Arguments lists, unless it has its own CalleeSaved. Satisfies admits the names of
  // conventions other than fastcc.
  virtual const Convention& ConventionFor(const Signature& signature) const;

  // `a` and `b` have one legal vector type. Each lane of the result is one of theirs, counted
  // through both, or anything for -1. None where moving the lanes one by one is as good.
  virtual Value Shuffle(Builder& /*builder*/, Value /*a*/, Value /*b*/,
                        absl::Span<const int> /*lanes*/) const {
    return {};
  }

  // A target node that accesses those lanes of a legal vector whose mask is all ones, and no other.
  // It takes an address, the mask, and for a store the value. A load gives zero in the other lanes.
  // Its vectors are as large as `type`, but may have other elements.
  virtual std::optional<TargetNodeId> MaskedAccessNode(Type /*type*/, bool /*writes*/) const {
    return std::nullopt;
  }

  // The defaults of these four serve a convention with RegistersPrecedeStack or VarArgsOnStack.
  //
  // Called at the entry of a function with variable arguments. `registers` holds the
  // values of the argument registers that named arguments left, list by list.
  virtual Value SaveVarArgs(Builder& builder, const VarArgs& state,
                            absl::Span<const Values> registers) const;
  virtual void VaStart(Builder& builder, const VarArgs& state, Value list) const;
  virtual Value VaArg(Builder& builder, Value list, Type type) const;
  virtual uint32_t VaListSize(const Target& target) const { return target.pointer_type().bytes(); }

  // Custom lowering. `Lower` sees each call to the builder that asks for one of these opcodes, at
  // any type and before it is legalised. It may add blocks, and must leave one open. It gives the
  // result, which is Value() for a store; or nothing, to leave the operation to the builder.
  virtual std::vector<Opcode> LoweredOpcodes() const { return {}; }
  virtual std::optional<Value> Lower(Builder& /*builder*/,
                                     const DagOperation& /*operation*/) const {
    return std::nullopt;
  }
  // Combines. `Combine` sees each pure node of one result with one of these opcodes as it is made,
  // so at a legal type. It may give an equal value instead, made of pure nodes alone.
  //
  // Neither hook is shown what it asks for itself with the same opcode and types.
  virtual std::vector<Opcode> CombinedOpcodes() const { return {}; }
  virtual std::optional<Value> Combine(Builder& /*builder*/, const DagOperation& /*node*/) const {
    return std::nullopt;
  }

  // The results of one of the machine's own intrinsics. Nothing if it has none of this name.
  virtual std::optional<Values> Intrinsic(Builder& /*builder*/, absl::string_view /*name*/,
                                          absl::Span<const Value> /*arguments*/) const {
    return std::nullopt;
  }

  // Whether calls to a declared function of this name go to Intrinsic instead.
  virtual bool IsIntrinsic(absl::string_view /*name*/) const { return false; }

  // The function keeps a frame pointer when it asks for either.
  virtual Value FrameAddress(Builder& builder) const;
  virtual Value ReturnAddress(Builder& builder) const;

  // For `asm goto`: text that sets a register operand to a number below 64, and jumps to a label
  // nearby. The operand has 32 bits, or else the narrowest legal type. Empty means unsupported.
  virtual std::string SetAndJump(size_t /*operand*/, unsigned /*number*/,
                                 absl::string_view /*label*/) const {
    return "";
  }
  // Lets the back end change a statement first, such as a constraint that the front end has lost.
  virtual void AdjustAsm(AsmStatement& /*statement*/) const {}
  // For constraints other than "r", "m", "o", "i", "n", "g" and "X". Nothing means unsupported.
  virtual std::optional<AsmConstraint> ResolveConstraint(absl::string_view /*code*/,
                                                         Type /*type*/) const {
    return std::nullopt;
  }
  // Whether an "m" operand of this type, which lies so far into a stack object, prints as an offset
  // from the stack pointer and so needs no register. ResolveFrameAddress then sees the statement.
  virtual bool ReachesFromStackPointer(const Frame& /*frame*/, FrameId /*object*/,
                                       int64_t /*offset*/, Type /*type*/) const {
    return false;
  }
  // For an operand that is wider than any register; 0 is no modifier. Nothing means unsupported.
  virtual std::optional<AsmOperandPart> PartOfOperand(char /*modifier*/) const {
    return std::nullopt;
  }
  // The register that inline assembly knows by this name. None for state that the compiler does
  // not track; nothing for an unknown name. The default compares with assembly names.
  virtual std::optional<PhysReg> RegisterNamed(const Target& target, absl::string_view name) const;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_LOWERING_HOOKS_H_
