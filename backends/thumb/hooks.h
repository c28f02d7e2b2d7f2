// What the tables in thumb.td cannot say.

#ifndef CHAINDAG_BACKENDS_THUMB_HOOKS_H_
#define CHAINDAG_BACKENDS_THUMB_HOOKS_H_

#include <string>
#include <vector>

#include "chaindag/builder/convention.h"
#include "chaindag/codegen/backend.h"
#include "processor.h"
#include "thumb.td.h"

namespace chaindag::thumb {

inline Operand Reg(PhysReg reg) { return Operand::Use(reg); }
inline Operand Imm(int64_t value) { return Operand::Immediate(value); }

enum Shape : uint8_t {
  kModified = 1,
  kInvertedModified,
  kNegatedModified,
  kLowMask,
  kHighMask,
  kNotModified,
  kShortFloat,
};

// One byte anywhere in the word, or in every byte or every other one.
bool IsModified(uint32_t word);

// What a symbol operand stands for.
enum Variant : uint8_t {
  kAddress,
  kThreadOffset,  // Its distance from the thread pointer.
  kTypeInfo,      // In an exception table. The linker chooses between an address and a distance.
};

// Its number in the encodings.
inline int NumberOf(PhysReg reg) { return Tables().registers[static_cast<size_t>(reg)].encoding; }
inline bool IsLow(const Operand& operand) { return operand.is_physical() && operand.phys() <= R7; }

inline bool IsDouble(PhysReg reg) { return reg >= D0 && reg <= D15; }
// A call preserves d8 to d15.
inline constexpr size_t kPreservedDoubles = 8;

// Whether a 16-bit load or store of this mode holds the offset. Only words have a form for sp.
bool FitsNarrowOffset(uint8_t mode, bool from_stack_pointer, int64_t offset);

// The operands of arithmetic are the result, the S bit and the inputs. The S bit is an optional def
// of the flags.
inline constexpr size_t kSBit = 1;
inline bool HasSBit(const InstrDesc& desc) {
  return desc.num_outputs == 2 && desc.operands[kSBit].kind == OperandDesc::Kind::kOptionalDef;
}

inline bool HasAddress(const InstrDesc& desc) {
  return !desc.operands.empty() && desc.operands.back().kind == OperandDesc::Kind::kAddress;
}

// Whether Thumb-2 arithmetic has a 16-bit encoding, given the right S bit.
bool HasNarrowForm(MachineOpcode opcode, absl::Span<const Operand> operands);
uint32_t EncodedSize(const MachineFunction& function, InstrId id);

// Whether a load, a store or a frame address of this mode holds the offset.
bool FitsOffset(const Processor& processor, uint8_t mode, bool from_stack_pointer, int64_t offset);
// The instruction that makes any constant, or any symbol's address, where the flags are dead.
MachineOpcode ConstantMaker(const Processor& processor, bool is_symbol = false);
// These two are in reach.cc. Each adds `id` to the sink, or what does its work.
void AddAccess(const Processor& processor, InstrId id, Liveness& live, InstrSink& sink);
void AddWithoutPool(const Processor& processor, InstrId id, Liveness& live, InstrSink& sink);
// In transfers.cc. It adds a load or a store, joined with those of the adjacent words if it can be.
void AddJoined(const Processor& processor, InstrId id, Liveness& live, InstrSink& sink);

// These two are in products.cc. They take and give 64 bits, or leave the work to the builder.
std::optional<Value> LongProduct(Builder& builder, Value a, Value b);
std::optional<Value> LongSum(const Processor& processor, Builder& builder, Value a, Value b);
// Of 64 bits, the low one first.
Values WordsOf(Builder& builder, Value whole);
Value JoinWords(Builder& builder, Value low, Value high);

// These two are in exclusives.cc. The first says whether assembly is a load or a store of a pair.
bool HasExclusiveLoad(const MachineFunction& function);
bool IsHalfOfExclusivePair(absl::string_view text);
std::vector<MachinePass> ExclusivePasses();

class Aapcs final : public Convention {
 public:
  // `passes_floats` chooses the variant that passes floats in the floating-point unit's registers.
  Aapcs(const Processor& processor, bool passes_floats)
      : processor_(processor), passes_floats_(passes_floats) {}

  void AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const override;
  void AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const override;

 private:
  const Processor& processor_;
  bool passes_floats_;
};

class Lowering final : public LoweringHooks, public SelectionHooks {
 public:
  explicit Lowering(const Processor& processor) : processor_(processor) {}

  // An offset would make each field of a global a literal of its own.
  bool FoldsOffset(int64_t /*offset*/) const override { return false; }
  Value GlobalAddress(Builder& builder, SymbolId symbol) const override;
  bool FusesMultiplyAdd() const override { return processor_.has_quick_fma; }
  bool Satisfies(absl::string_view name) const override;
  std::optional<ExceptionRegisters> RegistersAtLandingPad() const override { return {{R0, R1}}; }
  absl::string_view EndOfCleanup(absl::string_view personality) const override {
    return personality == "__gxx_personality_v0" ? "__cxa_end_cleanup" : "";
  }
  const Convention& ConventionFor(const Signature& signature) const override;
  Value VaArg(Builder& builder, Value list, Type type) const override;
  Value FrameAddress(Builder& builder) const override { return builder.ReadRegister(R7); }
  Value ReturnAddress(Builder& builder) const override;
  std::vector<Opcode> LoweredOpcodes() const override;
  std::optional<Value> Lower(Builder& builder, const DagOperation& operation) const override;
  std::optional<Values> Intrinsic(Builder& builder, absl::string_view name,
                                  absl::Span<const Value> arguments) const override;

  std::string SetAndJump(size_t operand, unsigned number, absl::string_view label) const override;
  void AdjustAsm(AsmStatement& statement) const override;
  std::optional<AsmConstraint> ResolveConstraint(absl::string_view code, Type type) const override;
  bool ReachesFromStackPointer(const Frame& frame, FrameId object, int64_t offset,
                               Type type) const override;
  std::optional<AsmOperandPart> PartOfOperand(char modifier) const override;
  std::optional<PhysReg> RegisterNamed(const Target& target, absl::string_view name) const override;

  bool IsLegalAddress(uint8_t mode, const Address& address) const override;
  bool HasShape(uint8_t shape, int64_t value) const override;

 private:
  Value ThreadPointer(Builder& builder) const;

  const Processor& processor_;
  Aapcs base_{processor_, /*passes_floats=*/false};
  Aapcs hard_float_{processor_, /*passes_floats=*/true};
};

class Frames final : public FrameHooks {
 public:
  explicit Frames(const Processor& processor) : processor_(processor) {}

  PhysReg FramePointer() const override { return R7; }
  PhysReg BasePointer() const override { return R6; }
  bool CanShrinkWrap(const FrameLayout& layout) const override { return !MayJumpFar(layout); }
  int64_t FrameSize(const FrameLayout& layout, const Target& target) const override;
  void Complete(FrameLayout& layout) const override;
  void EmitPrologue(const FrameLayout& layout, InstrSink& sink) const override;
  void EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const override;
  void ResumeFrame(const FrameLayout& layout, InstrSink& sink) const override;
  void ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                           InstrSink& sink) const override;

 private:
  bool NeedsScratch(const FrameLayout& layout) const;
  // Such a jump is a call, which overwrites lr.
  bool MayJumpFar(const FrameLayout& layout) const;
  // The registers that are pushed after the frame record, as a list.
  int64_t SecondPush(const FrameLayout& layout) const;
  void FillUnwindEntry(const FrameLayout& layout, InstrSink& sink) const;
  void MoveStackPointer(int64_t distance, InstrSink& sink) const;

  const Processor& processor_;
};

class Peephole final : public PeepholeHooks {
 public:
  explicit Peephole(const Processor& processor) : processor_(processor) {}

  void Rewrite(InstrId id, Liveness& live, InstrSink& sink) const override;

 private:
  const Processor& processor_;
};

class Emission final : public EmissionHooks, public PredicationHooks {
 public:
  explicit Emission(const Processor& processor) : processor_(processor) {}

  absl::string_view CommentPrefix() const override { return "@"; }
  absl::string_view ThreadOffsetSuffix() const override { return "(TLSLDO)"; }
  void BeginFile(AsmText& out) const override;
  void SwitchCpu(AsmText& out) const override { out << '\t' << processor_.directives << '\n'; }
  bool TakeModuleFlag(AsmText& out, absl::string_view name, int64_t value) const override;
  absl::string_view CodeSectionFlags() const override {
    return processor_.is_execute_only ? "axy" : "ax";
  }
  absl::string_view JumpTableSection() const override {
    return processor_.is_execute_only ? ".rodata" : "";
  }
  void EndFunction(AsmText& out, const MachineFunction& function) const override;
  uint32_t FunctionAlignment(bool /*optimize_for_size*/) const override { return 2; }
  bool HasUnwindTables() const override { return false; }
  void OpenUnwindEntry(AsmText& out, bool can_unwind) const override {
    out << "\t.fnstart\n" << (can_unwind ? "" : "\t.cantunwind\n");
  }
  void CloseUnwindEntry(AsmText& out) const override { out << "\t.fnend\n"; }
  void OpenHandlerData(AsmText& out, SymbolId personality) const override {
    out << "\t.personality\t" << personality << "\n\t.handlerdata\n";
  }
  uint8_t TypeVariant() const override { return kTypeInfo; }
  uint32_t SizeOf(const MachineFunction& function, InstrId id) const override {
    return EncodedSize(function, id);
  }
  void PrintModified(AsmText& out, const Operand& operand, char modifier) const override;
  void PrintSymbol(AsmText& out, const Operand& symbol) const override;
  void PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const override;
  bool PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type type,
                       char modifier) const override;
  void Encode(CodeBytes& out, uint8_t format, absl::Span<const Operand> arguments) const override;
  void PrintEncoded(AsmText& out, absl::string_view bytes) const override;

  size_t MaxBundleSize() const override { return 4; }
  bool HasElse() const override { return true; }
  MachineOpcode OpenBundle(absl::Span<const Cond> predicates, OperandList& operands) const override;

 private:
  const Processor& processor_;
};

}  // namespace chaindag::thumb

#endif  // CHAINDAG_BACKENDS_THUMB_HOOKS_H_
