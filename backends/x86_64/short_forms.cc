// The shorter forms that can be chosen once registers are allocated, and it is known where the
// flags are dead.

#include <algorithm>
#include <optional>

#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

// How far back a reader of flags looks for a test, and for what made its operand.
constexpr size_t kMaxDistance = 6;
// An address makes more.
constexpr size_t kMaxRegisterOperands = 3;

bool OnlyChangesClass(const MachineFunction& function, InstrId id) {
  const MachineOpcode opcode = function.instr(id).opcode;
  return opcode >= SS_TO_VECTOR && opcode <= SD_FROM_VECTOR &&
         function.operands(id)[0].id == function.operands(id)[1].id;
}

// A copy followed by an add or a short shift is one lea, if nobody reads the flags.
bool MergeWithCopy(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  if (!sink.last() || function.instr(sink.last()).opcode != MOV64rr) return false;
  const absl::Span<const Operand> copy = function.operands(sink.last());
  const absl::Span<const Operand> operands = function.operands(id);
  const MachineOpcode opcode = function.instr(id).opcode;
  const bool adds_register = opcode == ADD32rr || opcode == ADD64rr;
  const bool adds_constant = opcode == ADD32ri || opcode == ADD64ri;
  const bool shifts = (opcode == SHL_32ri || opcode == SHL_64ri) && operands[2].imm <= 3;
  if ((!adds_register && !adds_constant && !shifts) || operands[0].id != copy[0].id ||
      copy[1].phys() == RSP)
    return false;

  const Operand source = Reg(copy[1].phys());
  Operand base = source;
  Operand index;
  if (adds_register) index = operands[2].id == copy[0].id ? source : Reg(operands[2].phys());
  if (shifts) index = source;
  if (shifts && operands[2].imm != 1) {
    base = Operand();
    index.detail = static_cast<uint8_t>(operands[2].imm);
  }
  const bool is_quad = opcode == ADD64rr || opcode == ADD64ri || opcode == SHL_64ri;
  sink.RemoveLast();
  sink.Add(is_quad ? LEA64 : LEA32,
           {Reg(copy[0].phys()), base, index, Imm(adds_constant ? operands[2].imm : 0)});
  return true;
}

// A constant that is combined with a load is shorter as an operand than in a register.
//
//     movl $5, %eax;  addl (%rdi), %eax          movl (%rdi), %eax;  addl $5, %eax
InstrId LoadFirst(InstrId id, InstrSink& sink) {
  struct Forms {
    MachineOpcode folded, load, with_constant;
  };
  static constexpr Forms kForms[] = {{ADD32rm, MOV32rm, ADD32ri}, {ADD64rm, MOV64rm, ADD64ri},
                                     {AND32rm, MOV32rm, AND32ri}, {AND64rm, MOV64rm, AND64ri},
                                     {OR32rm, MOV32rm, OR32ri},   {OR64rm, MOV64rm, OR64ri},
                                     {XOR32rm, MOV32rm, XOR32ri}, {XOR64rm, MOV64rm, XOR64ri}};
  MachineFunction& function = sink.function();
  const MachineOpcode last = sink.last() ? function.instr(sink.last()).opcode : kNoOpcode;
  if (last != MOV32ri && last != MOV64ri32) return id;
  const Forms* forms = std::ranges::find(kForms, function.instr(id).opcode, &Forms::folded);
  if (forms == std::end(kForms)) return id;
  const Operand result = function.operands(sink.last())[0];
  const Operand constant = function.operands(sink.last())[1];
  OperandList operands(function.operands(id).begin(), function.operands(id).end());
  const absl::Span<const Operand> address = absl::MakeSpan(operands).subspan(2, kAddressOperands);
  const bool fits = last == MOV64ri32 || forms->load == MOV32rm ||
                    (constant.imm >= 0 && constant.imm <= INT32_MAX);
  if (!fits || operands[0].id != result.id ||
      ((function.UnitsOf(address[kBase]) | function.UnitsOf(address[kIndex])) &
       function.UnitsOf(result)) != 0) {
    return id;
  }
  sink.RemoveLast();
  sink.Add(function.Replace(
      id, forms->load, {operands[0], address[kBase], address[kIndex], address[kDisplacement]}));
  operands.erase(operands.begin() + 2, operands.begin() + 1 + kAddressOperands);
  operands[2] = Imm(SignExtend(constant.imm, 32));
  return function.AddInstr(forms->with_constant, operands);
}

// What an instruction's flags say of its result: the zero flag alone, or all that a test would.
struct ResultFlags {
  bool is_quad;
  bool is_complete;
};

std::optional<ResultFlags> FlagsOfResult(const MachineFunction& function, InstrId id) {
  switch (function.instr(id).opcode) {
    case AND32rr:
    case AND32ri:
    case AND32rm:
    case OR32rr:
    case OR32ri:
    case OR32rm:
    case XOR32rr:
    case XOR32ri:
    case XOR32rm:
      return ResultFlags{false, true};
    case AND64rr:
    case AND64ri:
    case AND64rm:
    case OR64rr:
    case OR64ri:
    case OR64rm:
    case XOR64rr:
    case XOR64ri:
    case XOR64rm:
      return ResultFlags{true, true};
    case ADD32rr:
    case ADD32ri:
    case ADD32rm:
    case SUB32rr:
    case SUB32ri:
    case SUB32rm:
    case INC32r:
    case DEC32r:
    case NEG_32:
      return ResultFlags{false, false};
    case ADD64rr:
    case ADD64ri:
    case ADD64rm:
    case SUB64rr:
    case SUB64ri:
    case SUB64rm:
    case INC64r:
    case DEC64r:
    case NEG_64:
      return ResultFlags{true, false};
    // A shift by nothing leaves the flags alone.
    case SHL_32ri:
    case SHR_32ri:
    case SAR_32ri:
      return function.operands(id)[2].imm % 32 != 0 ? std::optional(ResultFlags{false, false})
                                                    : std::nullopt;
    case SHL_64ri:
    case SHR_64ri:
    case SAR_64ri:
      return function.operands(id)[2].imm % 64 != 0 ? std::optional(ResultFlags{true, false})
                                                    : std::nullopt;
    default:
      return std::nullopt;
  }
}

// Whether arithmetic on registers alone can wait until the `others` have run.
bool CanFollow(const MachineFunction& function, InstrId id, absl::Span<const InstrId> others) {
  if (function.operands(id).size() > kMaxRegisterOperands) return false;
  const UnitMask inputs = function.Reads(id);
  const UnitMask result = function.UnitsOf(function.operands(id)[0]);
  return std::ranges::none_of(others, [&](InstrId other) {
    return function.instr(other).pinned || (function.Writes(other) & inputs) != 0 ||
           (function.Reads(other) & result) != 0;
  });
}

// Which of the instructions `before` a test computed its operand, and sets the flags as well.
InstrId StandInForTest(const MachineFunction& function, InstrId test, Cond cond,
                       absl::Span<const InstrId> before) {
  const Operand tested = function.operands(test).front();
  const UnitMask units = function.UnitsOf(tested);
  const auto writer = std::find_if(before.rbegin(), before.rend(),
                                   [&](InstrId id) { return (function.Writes(id) & units) != 0; });
  if (writer == before.rend()) return {};
  const std::optional<ResultFlags> result = FlagsOfResult(function, *writer);
  const bool serves = result && result->is_quad == (function.instr(test).opcode == TEST_64r) &&
                      (result->is_complete || IsEquality(cond)) &&
                      function.operands(*writer)[0].id == tested.id;
  return serves ? *writer : InstrId();
}

// An exchange has compared what it found with what was copied in for it to expect.
InstrId StandInForCompare(const MachineFunction& function, InstrId compare, Cond cond,
                          absl::Span<const InstrId> before) {
  const MachineOpcode exchange =
      function.instr(compare).opcode == CMP_32rr ? CMPXCHG_32 : CMPXCHG_64;
  if (before.size() < 2 || function.instr(before.back()).opcode != exchange || !IsEquality(cond))
    return {};
  const InstrId copy = before[before.size() - 2];
  if (function.instr(copy).opcode != MOV64rr) return {};
  const absl::Span<const Operand> copied = function.operands(copy);
  const absl::Span<const Operand> compared = function.operands(compare);
  const bool serves =
      copied[0].phys() == RAX && copied[1].phys() != RAX &&
      std::minmax(copied[0].id, copied[1].id) == std::minmax(compared[0].id, compared[1].id);
  return serves ? before.back() : InstrId();
}

// An earlier instruction may have set the flags as a test or a compare would. `reader` is the last
// to read them.
void AbsorbTest(InstrId reader, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const auto touches_flags = [&](InstrId id) {
    return ((function.desc(id).uses | function.Writes(id)) & function.target().flags_units()) != 0;
  };
  const absl::Span<const InstrId> near =
      sink.added().last(std::min(sink.added().size(), kMaxDistance));
  const auto found = std::find_if(near.rbegin(), near.rend(), touches_flags);
  if (found == near.rend()) return;
  const InstrId test = *found;
  const MachineOpcode opcode = function.instr(test).opcode;
  const bool is_test = opcode == TEST_32r || opcode == TEST_64r;
  if (!is_test && opcode != CMP_32rr && opcode != CMP_64rr) return;
  const absl::Span<const Operand> read = function.operands(reader);
  const Operand* cond = std::ranges::find(read, Operand::Kind::kCondition, &Operand::kind);
  if (cond == read.end()) return;
  const absl::Span<const InstrId> before = near.first(near.rend() - found - 1);
  const InstrId writer = is_test ? StandInForTest(function, test, cond->cond(), before)
                                 : StandInForCompare(function, test, cond->cond(), before);
  if (!writer || function.operands(writer).back().is_virtual()) return;
  const size_t position = std::ranges::find(before, writer) - before.begin();
  const absl::Span<const InstrId> between = before.subspan(position + 1);
  const bool moves = std::ranges::any_of(between, touches_flags);
  if (moves && !CanFollow(function, writer, between)) return;

  OperandList with_flags(function.operands(writer).begin(), function.operands(writer).end());
  with_flags.push_back(function.operands(test).back());
  const InstrId producer = function.Replace(writer, function.instr(writer).opcode, with_flags);
  const absl::InlinedVector<InstrId, kMaxDistance> rest(near.begin() + position, near.end());
  for (size_t i = 0; i < rest.size(); ++i) sink.RemoveLast();
  for (const InstrId id : rest) {
    if (id == (moves ? test : writer)) {
      sink.Add(producer);
    } else if (id != test && id != writer) {
      sink.Add(id);
    }
  }
}

// Adding 1 or -1 has a form without the constant, which leaves the carry flag alone.
void CountByOne(MachineFunction& function, InstrId id) {
  struct Forms {
    MachineOpcode add, up, down;
  };
  static constexpr Forms kForms[] = {{ADD32ri, INC32r, DEC32r}, {ADD64ri, INC64r, DEC64r},
                                     {ADD8mi, INC8m, DEC8m},    {ADD16mi, INC16m, DEC16m},
                                     {ADD32mi, INC32m, DEC32m}, {ADD64mi, INC64m, DEC64m}};
  Instr& instr = function.instr(id);
  const Operand& amount = function.operands(id).back();
  if (amount.kind != Operand::Kind::kImmediate || (amount.imm != 1 && amount.imm != -1)) return;
  const Forms* forms = std::ranges::find(kForms, instr.opcode, &Forms::add);
  instr.opcode = amount.imm == 1 ? forms->up : forms->down;
  --instr.num_operands;
}

}  // namespace

void Frames::Improve(InstrId id, UnitMask live_flags, InstrSink& sink) const {
  MachineFunction& function = sink.function();
  if (OnlyChangesClass(function, id)) return;
  if (live_flags == 0 && MergeWithCopy(id, sink)) return;
  if (live_flags == 0 && (function.desc(id).uses & function.target().flags_units()) != 0)
    AbsorbTest(id, sink);
  id = LoadFirst(id, sink);

  const absl::Span<const Operand> operands = function.operands(id);
  switch (function.instr(id).opcode) {
    case MOV32ri:
      if (live_flags == 0 && operands[1].imm == 0)
        return sink.Add(ZERO32, {Reg(operands[0].phys())});
      break;
    case LEA64:
      if (operands[1 + kBase].is_physical() && operands[1 + kIndex].is_none() &&
          operands[1 + kDisplacement].kind == Operand::Kind::kImmediate &&
          operands[1 + kDisplacement].imm == 0) {
        return sink.Add(MOV64rr, {Reg(operands[0].phys()), Reg(operands[1 + kBase].phys())});
      }
      break;
    case ADD32ri:
    case ADD64ri:
    case ADD8mi:
    case ADD16mi:
    case ADD32mi:
    case ADD64mi:
      if (live_flags == 0) CountByOne(function, id);
      break;
    default:
      break;
  }
  sink.Add(id);
}

}  // namespace chaindag::x86_64
