// Finishes each instruction once its registers and its place in the frame are known.

#include <algorithm>

#include "expansion.h"

namespace chaindag::avr {
namespace {

// How far back an instruction looks for one to merge with.
constexpr size_t kWindowSize = 8;

OperandList OperandsOf(const MachineFunction& function, InstrId id) {
  return {function.operands(id).begin(), function.operands(id).end()};
}

// ---- The frame beyond the reach of Y ----

// How far the instructions at the end of `instrs` move Y, and which they are.
std::pair<int64_t, absl::Span<const InstrId>> LastMoveOfY(const MachineFunction& function,
                                                          absl::Span<const InstrId> instrs) {
  const MachineOpcode opcode = function.instr(instrs.back()).opcode;
  const auto constant = [&](size_t from_end) {
    return function.operands(instrs[instrs.size() - 1 - from_end])[2].imm;
  };
  if (opcode == ADIW || opcode == SBIW)
    return {opcode == ADIW ? constant(0) : -constant(0), instrs.last(1)};
  if (opcode == SUBI) return {SignExtend(-256 * constant(0), 16), instrs.last(1)};
  if (opcode != SBCI || instrs.size() < 2) return {};
  return {SignExtend(-(256 * constant(0) + constant(1)), 16), instrs.last(2)};
}

void MoveY(int64_t distance, Liveness& live, InstrSink& sink) {
  if (distance == 0) return;
  live.flags() != 0 ? sink.Add(MOVEY, {Imm(distance)}) : Expander(sink).AddTo(W28, Imm(distance));
}

// Y goes to the place and back. If it has only just come back, it stays away for this access too.
void AddFarAccess(InstrId id, unsigned position, Liveness& live, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const int64_t offset = function.operands(id)[position + kDisplacement].imm;
  const Window window = sink.Recent(kWindowSize);
  int64_t away = 0;
  if (const InstrId last = window.LastAccess(function.target().units(W28));
      last && (function.Writes(last) & function.target().units(W28)) != 0) {
    const auto [back, instrs] =
        LastMoveOfY(function, window.instrs().first(window.Before(last).instrs().size() + 1));
    away = -back;
    for (const InstrId each : std::vector(instrs.begin(), instrs.end())) sink.Remove(each);
  }
  if (offset < away || offset > away + kMaxDisplacement) {
    // The middle of the reach suits a run of accesses in either direction.
    const int64_t best = offset > 0 && offset <= 2 * kMaxDisplacement
                             ? kMaxDisplacement
                             : offset - kMaxDisplacement / 2;
    MoveY(best - std::exchange(away, best), live, sink);
  }
  function.operands(id)[position + kDisplacement].imm -= away;
  sink.Add(id);
  MoveY(-away, live, sink);
}

void AddWhileYIsSaved(InstrSink& sink, absl::FunctionRef<void()> add) {
  for (const PhysReg byte : {R28, R29}) sink.Add(PUSH, {Reg(byte)});
  add();
  for (const PhysReg byte : {R29, R28}) sink.Add(POP, {Reg(byte)});
}

void AddAccess(InstrId id, unsigned position, Liveness& live, InstrSink& sink) {
  MachineFunction& function = sink.function();
  Operand* address = &function.operands(id)[position];
  if (function.instr(id).opcode == WordLoadInPlace &&
      function.operands(id)[0].id != address[kBase].id)
    function.instr(id).opcode = IndexedWordLoad;
  if (address[kBase].phys() == SP) {
    // An argument of a call. Y is the stack pointer, unless an allocation has moved that.
    address[kBase] = Reg(W28);
    if (function.frame.has_dynamic_allocation) {
      address[kDisplacement].imm += 2;
      return AddWhileYIsSaved(sink, [&] {
        sink.Add(READSP, {Reg(W28)});
        AddAccess(id, position, live, sink);
      });
    }
  }
  const int64_t offset = address[kDisplacement].imm;
  offset >= 0 && offset <= kMaxDisplacement ? sink.Add(id) : AddFarAccess(id, position, live, sink);
}

// ---- Tests ----

// Drops a test for zero if the instruction that computed the register has left the answer.
bool ReuseFlags(InstrId test, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const Operand tested = function.operands(test)[0];
  const Window window = sink.Recent(kWindowSize);
  const InstrId last = window.LastAccess(function.target().flags_units());
  if (!last || last != window.LastWriter(function.UnitsOf(tested))) return false;
  const auto computes = [&](InstrId id, PhysReg reg) {
    return function.desc(id).TestsResult(Cond::kEq) && function.operands(id)[0].phys() == reg;
  };
  // sbc and sbci leave the zero flag set only if the byte before did too.
  const absl::Span<const InstrId> before = window.Before(last).instrs();
  const int low = NumberOf(tested.phys());
  const MachineOpcode opcode = function.instr(last).opcode;
  const bool ends_chain = IsPair(tested.phys()) && (opcode == SBCI || opcode == SBC) &&
                          function.operands(last)[0].phys() == ByteAt(low + 1) && !before.empty() &&
                          computes(before.back(), ByteAt(low));
  if (!ends_chain && !computes(last, tested.phys())) return false;
  OperandList operands = OperandsOf(function, last);
  if (operands.back().is_virtual() && operands.back().is_def) operands.pop_back();
  operands.push_back(function.operands(test).back());
  sink.Replace(last, function.Replace(last, opcode, operands));
  return true;
}

// ---- Instructions that are expanded late ----

struct ShiftForms {
  MachineOpcode by_constant;
  MachineOpcode loop;
  Opcode opcode;
};
constexpr ShiftForms kShifts[] = {{SHL_8k, SHL_8, Opcode::kShl},   {SHL_16k, SHL_16, Opcode::kShl},
                                  {SHL_32k, SHL_32, Opcode::kShl}, {SRL_8k, SRL_8, Opcode::kSrl},
                                  {SRL_16k, SRL_16, Opcode::kSrl}, {SRL_32k, SRL_32, Opcode::kSrl},
                                  {SRA_8k, SRA_8, Opcode::kSra},   {SRA_16k, SRA_16, Opcode::kSra},
                                  {SRA_32k, SRA_32, Opcode::kSra}};

void Expand(InstrId id, Liveness& live, InstrSink& sink) {
  const MachineOpcode opcode = sink.function().instr(id).opcode;
  const OperandList operands = OperandsOf(sink.function(), id);
  if (operands.empty()) return sink.Add(id);
  const PhysReg reg = operands[0].phys();
  const Operand last = operands[sink.function().desc(id).num_machine_operands - 1];
  Expander out(sink, id, live);
  // clang-format off
  switch (opcode) {
    case SET8: case SET16: case SET16s:   return out.Set(reg, last);
    case SETLOW:                          return out.Set(ByteAt(NumberOf(reg)), last);
    case SETHIGH:                         return out.Set(ByteAt(NumberOf(reg) + 1), last);
    case ADD8k: case ADD16k: case ADD16s: return out.AddTo(reg, last);
    case SUB16k: case SBC16k:             return out.Subtract(reg, last, opcode == SBC16k);
    case AND8k: case AND16k:              return out.Logic(Opcode::kAnd, reg, last.imm);
    case OR8k: case OR16k:                return out.Logic(Opcode::kOr, reg, last.imm);
    case CP8k: case CP16k: case CPC16k:   return out.Compare(reg, last.imm, opcode == CPC16k);
    case SELECT8k: case SELECT16k:        return out.SetIf(last.cond(), reg, operands[2].imm);
    case SELECT8unless: case SELECT16unless:
      return out.SetIf(Inverse(last.cond()), reg, operands[2].imm);
    case TEST8: case TEST16:
      if (!ReuseFlags(id, sink)) out.Compare(reg, 0, /*with_carry=*/false);
      return;
    case FRAME:
      sink.Add(MOVW, {Reg(reg), Reg(W28)});
      return out.AddTo(reg, last);
    default:
      break;
  }
  // clang-format on
  const ShiftForms* shift = std::ranges::find(kShifts, opcode, &ShiftForms::by_constant);
  if (shift == std::end(kShifts)) return sink.Add(id);
  const PhysReg parts[] = {reg, operands[1].phys()};
  out.Shift(shift->opcode, {parts, sink.function().desc(id).num_outputs}, last.imm, shift->loop);
}

}  // namespace

void Peephole::Rewrite(InstrId id, Liveness& live, InstrSink& sink) const {
  MachineFunction& function = sink.function();
  const MachineOpcode opcode = function.instr(id).opcode;
  if (opcode == kInlineAsm && (function.Writes(id) & function.target().units(W28)) != 0 &&
      (!function.frame.objects.empty() || function.frame.outgoing_size != 0)) {
    return AddWhileYIsSaved(sink, [&] { sink.Add(id); });
  }
  if (opcode < kNumPseudos) return sink.Add(id);
  ReadThroughCopies(id, MOV, live, sink);
  const InstrDesc& desc = function.desc(id);
  if (opcode == MOV && MergeCopies(id, MOVW, sink)) return;
  for (const OperandDesc& operand : desc.operands) {
    if (operand.kind == OperandDesc::Kind::kAddress && operand.mode == indexed)
      return AddAccess(id, operand.position, live, sink);
  }
  desc.assembly.empty() && desc.expansion.empty() ? Expand(id, live, sink) : sink.Add(id);
}

}  // namespace chaindag::avr
