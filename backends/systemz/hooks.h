// What the tables in systemz.td cannot say.

#ifndef CHAINDAG_BACKENDS_SYSTEMZ_HOOKS_H_
#define CHAINDAG_BACKENDS_SYSTEMZ_HOOKS_H_

#include <string>
#include <utility>

#include "chaindag/builder/convention.h"
#include "chaindag/codegen/backend.h"
#include "systemz.td.h"

namespace chaindag::systemz {

inline Operand Reg(PhysReg reg) { return Operand::Use(reg); }
inline Operand Imm(int64_t value) { return Operand::Immediate(value); }
inline OperandList OperandsOf(const MachineFunction& function, InstrId id) {
  return {function.operands(id).begin(), function.operands(id).end()};
}

// What a symbol operand stands for.
enum Variant : uint8_t {
  kAddress,
  kGotEntry,        // Where the loader puts its address.
  kThreadGotEntry,  // Where the loader puts its distance from the thread pointer.
  kThreadOffset,    // That distance.
  kTlsDescriptor,   // The argument for __tls_get_offset.
  kPltEntry,        // Only in encodings.
};

// What an immediate's set bits must be like.
enum Shape : uint8_t { kOneRun = 1, kWithinByte };

inline bool HasOnlyShortDisplacement(uint8_t mode) {
  return mode == bd12 || mode == bdx12 || mode == block12;
}
inline bool FitsShortDisplacement(int64_t offset) { return offset >= 0 && offset < 4096; }
inline bool FitsLongDisplacement(int64_t offset) { return offset == SignExtend(offset, 20); }

class ElfConvention final : public Convention {
 public:
  void AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const override;
  void AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const override;
};

class Lowering final : public LoweringHooks, public SelectionHooks {
 public:
  Lowering(bool position_independent, bool has_back_chain)
      : position_independent_(position_independent), has_back_chain_(has_back_chain) {}

  Value GlobalAddress(Builder& builder, SymbolId symbol) const override;
  // The fields of one object share its address, and each has a displacement from it.
  bool FoldsOffset(int64_t /*offset*/) const override { return false; }
  bool IsPositionIndependent() const override { return position_independent_; }
  bool Satisfies(absl::string_view name) const override {
    return name == "backchain" && has_back_chain_;
  }
  absl::string_view MathSuffix(Type type) const override {
    return type == f128 ? "l" : LoweringHooks::MathSuffix(type);
  }
  const Convention& ConventionFor(const Signature& /*signature*/) const override {
    return convention_;
  }
  Value SaveVarArgs(Builder& builder, const VarArgs& state,
                    absl::Span<const Values> registers) const override;
  void VaStart(Builder& builder, const VarArgs& state, Value list) const override;
  Value VaArg(Builder& builder, Value list, Type type) const override;
  uint32_t VaListSize(const Target& target) const override;
  Value FrameAddress(Builder& builder) const override;
  Value ReturnAddress(Builder& builder) const override;
  std::optional<ExceptionRegisters> RegistersAtLandingPad() const override { return {{R6, R7}}; }
  std::optional<Values> Intrinsic(Builder& builder, absl::string_view name,
                                  absl::Span<const Value> arguments) const override;
  Value LoadStackGuard(Builder& builder) const override;
  std::optional<ProfilerCall> ProfilerCallFor(Profiler::Style style) const override {
    return {{.before_prologue = style == Profiler::Style::kMcount ? CALL_MCOUNT : BRASL_fentry}};
  }
  void Prefetch(Builder& builder, Value address, PrefetchHint hint) const override {
    builder.TargetNode(hint.for_write ? prefetch_write : prefetch_read, {address});
  }
  std::string SetAndJump(size_t operand, unsigned number, absl::string_view label) const override;
  std::optional<AsmConstraint> ResolveConstraint(absl::string_view code, Type type) const override;
  std::optional<PhysReg> RegisterNamed(const Target& target, absl::string_view name) const override;

  unsigned AddressParts(uint8_t mode) const override;
  bool IsLegalAddress(uint8_t mode, const Address& address) const override;
  bool HasShape(uint8_t shape, int64_t value) const override;

 private:
  bool position_independent_;
  bool has_back_chain_;
  ElfConvention convention_;
};

// Adds the instruction in a form that reaches its address, however large the displacement.
void AddReaching(InstrId id, InstrSink& sink);
// The same, but it first turns a pseudo-instruction into real ones.
void AddExpanded(InstrId id, InstrSink& sink);

// For -mbackchain: copies the link to the caller's frame wherever the body moves the stack pointer.
absl::Status RelinkFrames(MachineEditor& editor);

class Frames final : public FrameHooks {
 public:
  explicit Frames(bool has_back_chain) : has_back_chain_(has_back_chain) {}

  // Whether the word at the stack pointer always holds the caller's stack pointer.
  bool has_back_chain() const { return has_back_chain_; }
  PhysReg FramePointer() const override { return R11; }
  bool ProbesStack() const override { return true; }
  bool CanShrinkWrap(const FrameLayout& /*layout*/) const override { return true; }
  int64_t FrameSize(const FrameLayout& layout, const Target& /*target*/) const override {
    return layout.size;
  }
  void Complete(FrameLayout& layout) const override;
  void EmitPrologue(const FrameLayout& layout, InstrSink& sink) const override;
  void EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const override;
  void ResumeFrame(const FrameLayout& layout, InstrSink& sink) const override;
  void ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                           InstrSink& sink) const override;
  // So that the code is right in a back end that borrows these hooks without the peepholes.
  void Improve(InstrId id, UnitMask /*live_flags*/, InstrSink& sink) const override {
    AddExpanded(id, sink);
  }

 private:
  bool has_back_chain_;
};

class Peephole final : public PeepholeHooks {
 public:
  void Rewrite(InstrId id, Liveness& live, InstrSink& sink) const override;
};

class Emission final : public EmissionHooks {
 public:
  explicit Emission(std::string cpu) : cpu_(std::move(cpu)) {}

  void BeginFile(AsmText& out) const override { SwitchCpu(out); }
  void SwitchCpu(AsmText& out) const override { out << "\t.machine\t" << cpu_ << '\n'; }
  bool TakeModuleFlag(AsmText& out, absl::string_view name, int64_t value) const override;
  uint32_t FunctionAlignment(bool optimize_for_size) const override {
    return optimize_for_size ? 2 : 16;
  }
  absl::string_view ThreadOffsetSuffix() const override { return "@DTPOFF"; }
  void PrintModified(AsmText& out, const Operand& operand, char modifier) const override;
  void PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const override;
  void PrintSymbol(AsmText& out, const Operand& symbol) const override;
  bool PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type type,
                       char modifier) const override;
  void Encode(CodeBytes& out, uint8_t format, absl::Span<const Operand> arguments) const override;

 private:
  std::string cpu_;
};

}  // namespace chaindag::systemz

#endif  // CHAINDAG_BACKENDS_SYSTEMZ_HOOKS_H_
