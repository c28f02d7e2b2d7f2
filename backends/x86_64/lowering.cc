// Addresses and variable arguments.

#include "absl/strings/str_cat.h"
#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

// The ABI's va_list, and the area in which the argument registers are saved for it.
constexpr int kNextGeneral = 0;
constexpr int kNextVector = 4;
constexpr int kNextOnStack = 8;
constexpr int kSaveArea = 16;
constexpr int kVaListSize = 24;
constexpr int kGeneralEnd = 6 * 8;
constexpr int kVectorEnd = kGeneralEnd + 8 * 16;

// So many places further on, among registers or instructions that the tables define in a row.
template <typename Number>
constexpr Number After(Number first, int places) {
  return static_cast<Number>(static_cast<int>(first) + places);
}
static_assert(After(UPPER0, 7) == UPPER7 && After(READ_UPPER0, 7) == READ_UPPER7 &&
              After(WRITE_UPPER0, 7) == WRITE_UPPER7);

// The descriptor's function gives the distance from the thread pointer. It should preserve every
// other register, but that of a glibc before 2.40 may overwrite the vector registers.
Value OffsetByDescriptor(Builder& builder, Value symbol) {
  AsmStatement call = {.text = "leaq\t${1:c}@TLSDESC(%rip), %rax\n\tcallq\t*${1:c}@TLSCALL(%rax)",
                       .operands = {{.constraints = {"{rax}"}, .is_output = true, .type = i64},
                                    {.constraints = {"i"}, .type = i64, .value = symbol}},
                       .clobbers = {"stack"}};
  for (int number = 0; number < 16; ++number) call.clobbers.push_back(absl::StrCat("xmm", number));
  return builder.Asm(call)[0];
}

}  // namespace

Value Lowering::GlobalAddress(Builder& builder, SymbolId symbol) const {
  const auto leaf = [&](Variant variant) { return builder.SymbolLeaf(symbol, 0, variant); };
  const Symbol::Tls tls = builder.dag().module()[symbol].tls;
  if (tls == Symbol::Tls::kDynamic && !platform_.has_tls_descriptors) {
    return builder.Instruction(builder.options().avoid_plt ? TLS_ADDRESS_BY_GOT : TLS_ADDRESS, i64,
                               {leaf(kTlsDescriptor)});
  }
  if (tls != Symbol::Tls::kNone) {
    const Value offset = tls == Symbol::Tls::kLocalExec ? leaf(kThreadOffset)
                         : tls == Symbol::Tls::kDynamic
                             ? OffsetByDescriptor(builder, leaf(kAddress))
                             : builder.LoadConstant(i64, leaf(kThreadGotEntry));
    return builder.Add(builder.Instruction(THREAD_POINTER, i64, {}), offset);
  }
  return builder.dag().module()[symbol].binds_locally()
             ? leaf(kAddress)
             : builder.LoadConstant(i64, leaf(kGotEntry));
}

bool Lowering::IsLegalAddress(uint8_t mode, const Address& address) const {
  const bool has_registers = address.has_base() || address.index;
  if (address.symbol) {
    if (address.frame || !FoldsOffset(address.offset)) return false;
    if (address.variant == kThreadOffset) return has_registers;
    // Beside a register it is absolute. Alone it is relative to the instruction.
    return address.variant == kAddress ? !has_registers || !platform_.position_independent
                                       : !has_registers && address.offset == 0;
  }
  // A frame offset is still to be added.
  const unsigned bits = address.frame ? 29 : 32;
  if (address.offset != SignExtend(address.offset, bits)) return false;
  const bool multiplies = address.index && address.base == address.index;
  return mode != lea || address.frame || address.operations > 1 || multiplies;
}

// Values move to and from the x87 through the memory below the stack pointer.
absl::Status Lowering::Check(const Dag& dag, const FunctionOptions& options) const {
  if (!options.no_red_zone) return absl::OkStatus();
  for (const ValueId value : IdRange<ValueId>(0, dag.num_values())) {
    if (dag.TypeOf(value) == f80) {
      return absl::UnimplementedError(
          "x86_fp80 in a function with the attribute noredzone is not supported");
    }
  }
  return absl::OkStatus();
}

Value Lowering::LoadStackGuard(Builder& builder) const {
  return platform_.guard_is_thread_local ? builder.Instruction(STACK_GUARD, i64, {})
                                         : LoweringHooks::LoadStackGuard(builder);
}

std::optional<TargetNodeId> Lowering::MaskedAccessNode(Type type, bool writes) const {
  static constexpr TargetNodeId kNodes[2][2][2] = {
      {{maskmovps_load_128, maskmovps_load_256}, {maskmovpd_load_128, maskmovpd_load_256}},
      {{maskmovps_store_128, maskmovps_store_256}, {maskmovpd_store_128, maskmovpd_store_256}}};
  if (platform_.vector_bits == 128 || type.element_bits() < 32) return std::nullopt;
  return kNodes[writes][type.element_bits() == 64][type.bits() == 256];
}

std::optional<RegisterAccess> Lowering::AccessTo(PhysReg reg) const {
  if (reg == ST0) return RegisterAccess{READ_ST0, WRITE_ST0, /*read_pops=*/true};
  if (reg == ST1) return RegisterAccess{READ_ST1, WRITE_ST1, /*read_pops=*/true};
  if (reg < UPPER0 || reg > UPPER7) return std::nullopt;
  const int number = static_cast<int>(reg) - static_cast<int>(UPPER0);
  return RegisterAccess{After(READ_UPPER0, number), After(WRITE_UPPER0, number)};
}

Value Lowering::SaveVarArgs(Builder& builder, const VarArgs& state,
                            absl::Span<const Values> registers) const {
  const Value area = builder.Alloca(kVectorEnd, 16).address;
  for (size_t list = 0; list < registers.size(); ++list) {
    const int64_t size = list == 0 ? 8 : 16;
    int64_t offset = (list == 0 ? 0 : kGeneralEnd) + size * state.registers_used[list];
    for (const Value value : registers[list])
      builder.Store(value, builder.Add(area, std::exchange(offset, offset + size)));
  }
  return area;
}

void Lowering::VaStart(Builder& builder, const VarArgs& state, Value list) const {
  builder.Store(builder.Constant(i32, int64_t{8} * state.registers_used[0]),
                builder.Add(list, kNextGeneral));
  builder.Store(builder.Constant(i32, kGeneralEnd + 16 * state.registers_used[1]),
                builder.Add(list, kNextVector));
  builder.Store(state.stack, builder.Add(list, kNextOnStack));
  builder.Store(state.saved, builder.Add(list, kSaveArea));
}

Value Lowering::VaArg(Builder& builder, Value list, Type type) const {
  if (type.bits() > 128) {
    builder.Fail(absl::StrCat("va_arg of ", type.name(), " is not supported"));
    return builder.Undef(type);
  }
  // What the convention takes apart is fetched part by part.
  if (const Type passed = type.is_vector() ? platform_.PassedVector(type) : type; passed != type) {
    if (!passed.is_none())
      return builder.Convert(Opcode::kTrunc, VaArg(builder, list, passed), type);
    Values lanes;
    while (lanes.size() < type.lanes()) lanes.push_back(VaArg(builder, list, type.element()));
    return builder.BuildVector(lanes);
  }
  const bool is_general = type.is_integer() && !type.is_vector();
  if (is_general && type.bits() > 64 && type != i128) {
    const Value low = VaArg(builder, list, i64);
    const Value both = builder.BuildVector({low, VaArg(builder, list, i64)});
    return builder.Convert(Opcode::kTrunc, builder.Convert(Opcode::kBitcast, both, i128), type);
  }
  const int64_t on_stack = type.bits() > 64 || type.is_vector() ? 16 : 8;
  const int64_t in_area = is_general ? on_stack : 16;
  const Value next_field = builder.Add(list, is_general ? kNextGeneral : kNextVector);
  const Value stack_field = builder.Add(list, kNextOnStack);
  const Value next = builder.Load(i32, next_field);
  const Value stack = builder.Load(i64, stack_field);
  const Value area = builder.Load(i64, builder.Add(list, kSaveArea));
  const Value aligned = builder.Binary(Opcode::kAnd, builder.Add(stack, on_stack - 1), -on_stack);
  const Value fits =
      type == f80 ? builder.Constant(i1, 0)
                  : builder.Compare(
                        Cond::kUle, next,
                        builder.Constant(i32, (is_general ? kGeneralEnd : kVectorEnd) - in_area));
  builder.Store(builder.Select(fits, builder.Add(next, in_area), next), next_field);
  builder.Store(builder.Select(fits, stack, builder.Add(aligned, on_stack)), stack_field);
  const Value saved = builder.Add(area, builder.Resize(Opcode::kZext, next, i64));
  return builder.Load(type, builder.Select(fits, saved, aligned), {.align = 8});
}

uint32_t Lowering::VaListSize(const Target& /*target*/) const { return kVaListSize; }

Value Lowering::FrameAddress(Builder& builder) const { return builder.ReadRegister(RBP); }

Value Lowering::ReturnAddress(Builder& builder) const {
  return builder.Load(i64, builder.Add(FrameAddress(builder), 8));
}

}  // namespace chaindag::x86_64
