// The shorter forms that can be chosen once registers are allocated. Most of them change what is
// left in the flags, so they apply only where the flags are dead.

#include <algorithm>

#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

// How far back a reader of flags looks for a test, and for the instruction that made its operand.
constexpr size_t kWindowSize = 6;
// An address scales its index by at most 1 << 3.
constexpr int64_t kMaxIndexShift = 3;

bool IsLast(MachineOpcode opcode, const InstrSink& sink) {
  return sink.last() && sink.function().instr(sink.last()).opcode == opcode;
}

// A copy followed by an add or a short shift is one lea, which sets no flags.
//
//     movq %rdi, %rax;  addq $8, %rax           leaq 8(%rdi), %rax
bool MergeWithCopy(InstrId id, InstrSink& sink) {
  if (!IsLast(MOV64rr, sink)) return false;
  const MachineFunction& function = sink.function();
  const Operand result = Reg(function.operands(sink.last())[0].phys());
  const Operand source = Reg(function.operands(sink.last())[1].phys());
  // The stack pointer cannot be an index.
  if (function.operands(id)[0].id != result.id || source.phys() == RSP) return false;

  const MachineOpcode opcode = function.instr(id).opcode;
  const Operand second = function.operands(id)[2];
  Operand base = source;
  Operand index;
  Operand displacement = Imm(0);
  if (opcode == SHL_32ri || opcode == SHL_64ri) {
    if (second.imm > kMaxIndexShift) return false;
    index = source;
    if (second.imm != 1) {  // x + x is shorter than 2 * x, which needs a displacement.
      base = Operand();
      index.detail = static_cast<uint8_t>(second.imm);
    }
  } else if (second.is_register()) {
    index = second.id == result.id ? source : Reg(second.phys());
  } else {
    displacement = Imm(second.imm);
  }
  const bool is_quad = function.desc(id).operands[0].view != sub_32;
  sink.RemoveLast();
  sink.Add(is_quad ? LEA64 : LEA32, {result, base, index, displacement});
  return true;
}

// A constant that is combined with a load is shorter as an operand than in a register. Returns the
// instruction that is still to be added.
//
//     movl $5, %eax;  addl (%rdi), %eax         movl (%rdi), %eax;  addl $5, %eax
InstrId LoadFirst(InstrId id, InstrSink& sink) {
  struct Forms {
    MachineOpcode folded, load, with_constant;
  };
  static constexpr Forms kForms[] = {{ADD32rm, MOV32rm, ADD32ri}, {ADD64rm, MOV64rm, ADD64ri},
                                     {AND32rm, MOV32rm, AND32ri}, {AND64rm, MOV64rm, AND64ri},
                                     {OR32rm, MOV32rm, OR32ri},   {OR64rm, MOV64rm, OR64ri},
                                     {XOR32rm, MOV32rm, XOR32ri}, {XOR64rm, MOV64rm, XOR64ri}};
  const bool is_sign_extended = IsLast(MOV64ri32, sink);
  if (!is_sign_extended && !IsLast(MOV32ri, sink)) return id;
  MachineFunction& function = sink.function();
  const Forms* forms = std::ranges::find(kForms, function.instr(id).opcode, &Forms::folded);
  if (forms == std::end(kForms)) return id;

  const Operand result = function.operands(sink.last())[0];
  const int64_t constant = function.operands(sink.last())[1].imm;
  OperandList operands(function.operands(id).begin(), function.operands(id).end());
  const absl::Span<const Operand> address = absl::MakeSpan(operands).subspan(2, kAddressOperands);
  // A 64-bit operation extends its constant with the sign, where movl extends it with zeros.
  const bool fits =
      is_sign_extended || forms->load == MOV32rm || (constant >= 0 && constant <= INT32_MAX);
  const UnitMask address_units =
      function.UnitsOf(address[kBase]) | function.UnitsOf(address[kIndex]);
  if (!fits || operands[0].id != result.id || (address_units & function.UnitsOf(result)) != 0)
    return id;

  sink.RemoveLast();
  sink.Add(function.Replace(
      id, forms->load, {operands[0], address[kBase], address[kIndex], address[kDisplacement]}));
  operands.erase(operands.begin() + 2, operands.begin() + 1 + kAddressOperands);
  operands[2] = Imm(SignExtend(constant, 32));
  return function.AddInstr(forms->with_constant, operands);
}

// Adding 1 or -1 has a form without the constant, which leaves the carry flag alone.
void UseIncOrDec(MachineFunction& function, InstrId id, MachineOpcode inc, MachineOpcode dec) {
  const Operand& amount = function.operands(id).back();
  if (amount.kind != Operand::Kind::kImmediate || (amount.imm != 1 && amount.imm != -1)) return;
  function.instr(id).opcode = amount.imm == 1 ? inc : dec;
  --function.instr(id).num_operands;
}

// ---- Dropping a test or a compare whose flags an earlier instruction has already set ----

// The machine takes a count modulo the width, and a shift by zero leaves the flags alone.
bool ShiftsByZero(const MachineFunction& function, InstrId id) {
  switch (function.instr(id).opcode) {
    case SHL_32ri:
    case SHR_32ri:
    case SAR_32ri:
      return function.operands(id)[2].imm % 32 == 0;
    case SHL_64ri:
    case SHR_64ri:
    case SAR_64ri:
      return function.operands(id)[2].imm % 64 == 0;
    default:
      return false;
  }
}

// The instruction that computed a test's operand, if its flags answer `cond` as the test's would.
//
//     andl %esi, %eax;  testl %eax, %eax;  jle          andl %esi, %eax;  jle
InstrId SetterForTest(const MachineFunction& function, InstrId test, Cond cond, Window before) {
  const Operand tested = function.operands(test)[0];
  const InstrId writer = before.LastWriter(function.UnitsOf(tested));
  if (!writer || !function.desc(writer).TestsResult(cond) || ShiftsByZero(function, writer))
    return {};
  const bool has_same_width =
      function.desc(writer).operands[0].view == function.desc(test).operands[0].view;
  return has_same_width && function.operands(writer)[0].id == tested.id ? writer : InstrId();
}

// The cmpxchg just before a compare, if it has already compared the same two values.
//
//     movq %rsi, %rax;  cmpxchgq ...;  cmpq %rsi, %rax;  je          the same, without the cmpq
InstrId SetterForCompare(const MachineFunction& function, InstrId compare, Cond cond,
                         absl::Span<const InstrId> before) {
  const MachineOpcode exchange =
      function.instr(compare).opcode == CMP_32rr ? CMPXCHG_32 : CMPXCHG_64;
  if (before.size() < 2 || function.instr(before.back()).opcode != exchange || !IsEquality(cond))
    return {};
  const InstrId copy = before[before.size() - 2];
  if (function.instr(copy).opcode != MOV64rr) return {};
  const absl::Span<const Operand> copied = function.operands(copy);
  const absl::Span<const Operand> compared = function.operands(compare);
  const bool is_same_compare =
      copied[0].phys() == RAX && copied[1].phys() != RAX &&
      std::minmax(copied[0].id, copied[1].id) == std::minmax(compared[0].id, compared[1].id);
  return is_same_compare ? before.back() : InstrId();
}

InstrId SetterFor(const MachineFunction& function, InstrId test, Cond cond, Window window) {
  switch (function.instr(test).opcode) {
    case TEST_32r:
    case TEST_64r:
      return SetterForTest(function, test, cond, window.Before(test));
    case CMP_32rr:
    case CMP_64rr:
      return SetterForCompare(function, test, cond, window.Before(test).instrs());
    default:
      return {};
  }
}

// `reader` must be the only instruction that reads the test's flags from here on. An earlier reader
// would be the last to access them, and so stops the search.
void DropTest(InstrId reader, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const UnitMask flags = function.target().flags_units();
  const Window window = sink.Recent(kWindowSize);
  const InstrId test = window.LastAccess(flags);
  const absl::Span<const Operand> read = function.operands(reader);
  const Operand* cond = std::ranges::find(read, Operand::Kind::kCondition, &Operand::kind);
  if (!test || cond == read.end()) return;
  const InstrId setter = SetterFor(function, test, cond->cond(), window);
  // A virtual last operand names flags that already have readers of their own.
  if (!setter || function.operands(setter).back().is_virtual()) return;

  // If something between the two touches the flags, the setter moves down to the test's place.
  const Window between = window.Before(test).After(setter);
  const bool moves = static_cast<bool>(between.LastAccess(flags));
  OperandList operands(function.operands(setter).begin(), function.operands(setter).end());
  const bool loads = function.desc(setter).operands.back().kind == OperandDesc::Kind::kAddress;
  if (moves && (loads || !between.CanDelay(setter, function.UnitsOf(operands[0])))) return;

  operands.push_back(function.operands(test).back());  // The flags that the reader names.
  const InstrId merged = function.Replace(setter, function.instr(setter).opcode, operands);
  sink.Replace(moves ? test : setter, merged);
  sink.Remove(moves ? setter : test);
}

// ---- The choice, by opcode ----

// Adds the forms that leave other flags than `id` would, or else `id`.
void AddWithFlagsDead(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  switch (function.instr(id).opcode) {
    case MOV32ri:
      if (function.operands(id)[1].imm != 0) break;
      return sink.Add(ZERO32, {Reg(function.operands(id)[0].phys())});
    case ADD32rr:
    case ADD64rr:
    case SHL_32ri:
    case SHL_64ri:
      if (MergeWithCopy(id, sink)) return;
      break;
    case ADD32ri:
      if (MergeWithCopy(id, sink)) return;
      UseIncOrDec(function, id, INC32r, DEC32r);
      break;
    case ADD64ri:
      if (MergeWithCopy(id, sink)) return;
      UseIncOrDec(function, id, INC64r, DEC64r);
      break;
    case ADD8mi:
      UseIncOrDec(function, id, INC8m, DEC8m);
      break;
    case ADD16mi:
      UseIncOrDec(function, id, INC16m, DEC16m);
      break;
    case ADD32mi:
      UseIncOrDec(function, id, INC32m, DEC32m);
      break;
    case ADD64mi:
      UseIncOrDec(function, id, INC64m, DEC64m);
      break;
    default:
      if ((function.desc(id).uses & function.target().flags_units()) != 0) DropTest(id, sink);
  }
  sink.Add(id);
}

bool IsOnlyBase(absl::Span<const Operand> address) {
  return address[kBase].is_physical() && address[kIndex].is_none() &&
         address[kDisplacement].kind == Operand::Kind::kImmediate &&
         address[kDisplacement].imm == 0;
}

void AddTlsCall(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const bool by_got = function.instr(id).opcode == TLS_ADDRESS_BY_GOT;
  OperandList operands(function.operands(id).begin(), function.operands(id).end());
  operands.insert(operands.begin() + function.desc(id).num_machine_operands,
                  Operand::Symbol(function.module().LibraryFunction("__tls_get_addr"), 0,
                                  by_got ? kGotEntry : kAddress));
  sink.Add(function.Replace(id, by_got ? TLS_CALL_BY_GOT : TLS_CALL, operands));
}

}  // namespace

void Peephole::Rewrite(InstrId id, Liveness& live, InstrSink& sink) const {
  id = LoadFirst(id, sink);
  const absl::Span<const Operand> operands = sink.function().operands(id);
  switch (sink.function().instr(id).opcode) {
    case SS_TO_VECTOR:
    case SD_TO_VECTOR:
    case SS_FROM_VECTOR:
    case SD_FROM_VECTOR:
    case VSS_TO_VECTOR:
    case VSD_TO_VECTOR:
    case VSS_FROM_VECTOR:
    case VSD_FROM_VECTOR:
      // Within one register these only change its class.
      if (operands[0].id == operands[1].id) return;
      break;
    case TLS_ADDRESS:
    case TLS_ADDRESS_BY_GOT:
      return AddTlsCall(id, sink);
    case LEA64:
      if (!IsOnlyBase(operands.subspan(1))) break;
      return sink.Add(MOV64rr, {Reg(operands[0].phys()), Reg(operands[1 + kBase].phys())});
    default:
      if (live.flags() == 0) return AddWithFlagsDead(id, sink);
  }
  sink.Add(id);
}

}  // namespace chaindag::x86_64
