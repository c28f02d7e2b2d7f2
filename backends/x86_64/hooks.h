// What the tables in x86_64.td cannot say.

#ifndef CHAINDAG_BACKENDS_X86_64_HOOKS_H_
#define CHAINDAG_BACKENDS_X86_64_HOOKS_H_

#include "chaindag/builder/convention.h"
#include "chaindag/codegen/backend.h"
#include "tables.h"

namespace chaindag::x86_64 {

inline Operand Reg(PhysReg reg) { return Operand::Use(reg); }
inline Operand Imm(int64_t value) { return Operand::Immediate(value); }

// What a symbol operand stands for.
enum Variant : uint8_t {
  kAddress,
  kGotEntry,        // Where the loader puts its address.
  kThreadGotEntry,  // Where the loader puts its distance from the thread pointer.
  kThreadOffset,    // That distance.
  kTlsDescriptor,   // The argument for __tls_get_addr.
};

// The small code model keeps every symbol this far from the limits of a displacement.
inline constexpr int64_t kSymbolReach = 1 << 24;

// What lowering needs to know of the CPU and the system.
struct Platform {
  const ProcessorTables* tables = nullptr;
  bool position_independent = false;
  bool has_x87 = false;
  bool has_write_prefetch = false;
  bool has_ssse3 = false;
  bool has_sse41 = false;
  bool has_avx2 = false;
  bool has_fma = false;
  bool has_f16c = false;
  unsigned vector_bits = 128;  // For the convention. It may be more than any legal type has.
  bool guard_is_thread_local = false;  // The C library keeps the stack protector's word there.
  bool has_tls_descriptors = false;    // As under -mtls-dialect=gnu2.

  // The vector as vector registers hold it, or none if it travels lane by lane.
  Type PassedVector(Type type) const;
};

// The passes in short_copies.cc and vzeroupper.cc.
absl::Status ShortenCopies(MachineEditor& editor);
absl::Status ClearUpperHalves(MachineEditor& editor);

class SystemV final : public Convention {
 public:
  // Which registers a callee preserves: those of the ABI, or as preserve_most or preserve_none say.
  enum class Preserves : uint8_t { kUsual, kMost, kNone };

  SystemV(const Platform& platform, Preserves preserves)
      : platform_(platform), preserves_(preserves) {}

  void AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const override;
  void AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const override;
  std::optional<UnitMask> CalleeSaved(const Target& target) const override;
  UnitMask LostInLinking(const Target& target) const override { return target.units(R10); }

 private:
  void AssignFloatResult(Type type, CallAssignment& out) const;

  Platform platform_;
  Preserves preserves_;
};

class Lowering final : public LoweringHooks, public SelectionHooks {
 public:
  explicit Lowering(const Platform& platform) : platform_(platform) {}

  Value GlobalAddress(Builder& builder, SymbolId symbol) const override;
  bool FoldsOffset(int64_t offset) const override {
    return offset > -kSymbolReach && offset < kSymbolReach;
  }
  bool IsPositionIndependent() const override { return platform_.position_independent; }
  bool HasFloat(Type type) const override { return type != f80 || platform_.has_x87; }
  bool Satisfies(absl::string_view name) const override {
    return name == "x86_64_sysvcc" || name == "preserve_mostcc" || name == "preserve_nonecc" ||
           name == "inteldialect";
  }
  absl::Status Check(const Dag& dag, const FunctionOptions& options) const override;
  Value LoadStackGuard(Builder& builder) const override;
  std::optional<ProfilerCall> ProfilerCallFor(Profiler::Style style) const override {
    return style == Profiler::Style::kFentry ? ProfilerCall{.before_prologue = CALL}
                                             : ProfilerCall();
  }
  void Prefetch(Builder& builder, Value address, PrefetchHint hint) const override;
  const Convention& ConventionFor(const Signature& signature) const override {
    if (signature.convention == "preserve_mostcc") return preserve_most_;
    return signature.convention == "preserve_nonecc" ? preserve_none_ : convention_;
  }
  Value Shuffle(Builder& builder, Value a, Value b, absl::Span<const int> lanes) const override;
  std::optional<TargetNodeId> MaskedAccessNode(Type type, bool writes) const override;
  std::vector<Opcode> LoweredOpcodes() const override;
  std::optional<Value> Lower(Builder& builder, const DagOperation& operation) const override;
  std::vector<Opcode> CombinedOpcodes() const override;
  std::optional<Value> Combine(Builder& builder, const DagOperation& node) const override;
  Value SaveVarArgs(Builder& builder, const VarArgs& state,
                    absl::Span<const Values> registers) const override;
  void VaStart(Builder& builder, const VarArgs& state, Value list) const override;
  Value VaArg(Builder& builder, Value list, Type type) const override;
  uint32_t VaListSize(const Target& target) const override;
  Value FrameAddress(Builder& builder) const override;
  Value ReturnAddress(Builder& builder) const override;
  std::optional<ExceptionRegisters> RegistersAtLandingPad() const override { return {{RAX, RDX}}; }
  std::optional<Values> Intrinsic(Builder& builder, absl::string_view name,
                                  absl::Span<const Value> arguments) const override;
  std::string SetAndJump(size_t operand, unsigned number, absl::string_view label) const override;
  void AdjustAsm(AsmStatement& statement) const override;
  std::optional<AsmConstraint> ResolveConstraint(absl::string_view code, Type type) const override;
  std::optional<PhysReg> RegisterNamed(const Target& target, absl::string_view name) const override;

  bool IsLegalAddress(uint8_t mode, const Address& address) const override;
  std::optional<RegisterAccess> AccessTo(PhysReg reg) const override;

 private:
  Platform platform_;
  SystemV convention_{platform_, SystemV::Preserves::kUsual};
  SystemV preserve_most_{platform_, SystemV::Preserves::kMost};
  SystemV preserve_none_{platform_, SystemV::Preserves::kNone};
};

class Frames final : public FrameHooks {
 public:
  PhysReg FramePointer() const override { return RBP; }
  bool ProbesStack() const override { return true; }
  bool CanShrinkWrap(const FrameLayout& /*layout*/) const override { return true; }
  int64_t FrameSize(const FrameLayout& layout, const Target& target) const override;
  void Complete(FrameLayout& layout) const override;
  void EmitPrologue(const FrameLayout& layout, InstrSink& sink) const override;
  void EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const override;
  void ResumeFrame(const FrameLayout& layout, InstrSink& sink) const override;
  void ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                           InstrSink& sink) const override;
};

class Peephole final : public PeepholeHooks {
 public:
  void Rewrite(InstrId id, Liveness& live, InstrSink& sink) const override;
};

class Emission final : public EmissionHooks {
 public:
  uint32_t FunctionAlignment(bool optimize_for_size) const override {
    return optimize_for_size ? 1 : 16;
  }
  uint32_t LoopAlignment() const override { return 16; }
  std::optional<GnuProperty> PropertyFor(ControlFlowProtection protection) const override;
  MachineOpcode BranchTargetMark() const override { return ENDBR64; }
  MachineOpcode UncheckedForm(MachineOpcode branch) const override;
  absl::string_view ThreadOffsetSuffix() const override { return "@DTPOFF"; }
  absl::string_view PltSuffix() const override { return "@PLT"; }
  void PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const override;
  void PrintSymbol(AsmText& out, const Operand& symbol) const override;
  bool PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type type,
                       char modifier) const override;
  void Encode(CodeBytes& out, uint8_t format, absl::Span<const Operand> arguments) const override;
};

}  // namespace chaindag::x86_64

#endif  // CHAINDAG_BACKENDS_X86_64_HOOKS_H_
