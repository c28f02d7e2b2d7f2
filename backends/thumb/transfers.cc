// Joins plain loads, or plain stores, of adjacent words, once registers are allocated.
//
//     ldr r2, [r0, #8];  ldr r1, [r0, #12]               ldrd r2, r1, [r0, #8]
//     str r1, [r0];  str r2, [r0, #4]                    stm r0!, {r1, r2}        if r0 is dead
//
// The earlier accesses sink to the last. A volatile or atomic one is never joined.

#include <algorithm>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "chaindag/alias/ordering.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

constexpr int64_t kWord = 4;
// How far back an access looks for others.
constexpr size_t kWindowSize = 6;
// An instruction names no more accesses.
constexpr size_t kMostWords = std::tuple_size_v<decltype(Instr::memory)>;

// What one or more instructions load or store.
struct Transfer {
  bool Has(PhysReg reg) const { return std::ranges::count(registers, reg) != 0; }
  int64_t end() const { return offset + kWord * std::ssize(registers); }

  bool loads = false;
  PhysReg base = PhysReg::kNone;
  int64_t offset = 0;
  absl::InlinedVector<PhysReg, kMostWords> registers;  // By address.
  absl::InlinedVector<InstrId, kMostWords> instrs;     // The oldest first.
};

std::optional<Transfer> TransferOf(const MachineFunction& function, InstrId id) {
  const Instr& instr = function.instr(id);
  const bool is_dual = instr.opcode == t2LDRD || instr.opcode == t2STRD;
  if (!is_dual && instr.opcode != LDRW && instr.opcode != STRW) return std::nullopt;
  const absl::Span<const Operand> operands = function.operands(id);
  const absl::Span<const Operand> address = operands.subspan(is_dual ? 2 : 1);
  if (instr.pinned || !instr.memory[0] || !address[kIndex].is_none() ||
      address[kDisplacement].imm % kWord != 0) {
    return std::nullopt;
  }
  const MemOperand& access = function.mem_operands[instr.memory[0]];
  const PhysReg base = address[kBase].phys();
  if (!access.is_plain() || (access.align() < kWord && base != SP)) return std::nullopt;
  Transfer transfer = {
      operands[0].is_def, base, address[kDisplacement].imm, {operands[0].phys()}, {id}};
  if (is_dual) transfer.registers.push_back(operands[1].phys());
  return transfer;
}

// Whether the accesses of `id` may come after those of `later`.
bool MayPass(const MachineFunction& function, InstrId id, InstrId later) {
  BasicOracle oracle;
  for (const MemOperandId own : function.instr(id).memory) {
    for (const MemOperandId other : function.instr(later).memory) {
      if (own && other &&
          MustStayInOrder(function.mem_operands[own], function.mem_operands[other], oracle))
        return false;
    }
  }
  return true;
}

// The transfer with one more instruction of the window, from before its own.
std::optional<Transfer> Extend(const MachineFunction& function, const Window& window,
                               const Transfer& later) {
  const absl::Span<const InstrId> before =
      later.instrs.size() == 1 ? window.instrs() : window.Before(later.instrs[0]).instrs();
  for (auto id = before.rbegin(); id != before.rend(); ++id) {
    std::optional<Transfer> joined = TransferOf(function, *id);
    if (!joined || joined->loads != later.loads || joined->base != later.base ||
        (joined->end() != later.offset && later.end() != joined->offset) ||
        joined->registers.size() + later.registers.size() > kMostWords) {
      continue;
    }
    const auto is_overwritten = [&](PhysReg reg) { return reg == later.base || later.Has(reg); };
    const auto is_passed = [&](InstrId other) {
      return std::ranges::count(later.instrs, other) != 0 || MayPass(function, *id, other);
    };
    const Window between = window.After(*id);
    if ((later.loads && std::ranges::any_of(joined->registers, is_overwritten)) ||
        !between.CanDelay(*id, function.Writes(*id)) ||
        !std::ranges::all_of(between.instrs(), is_passed)) {
      return std::nullopt;
    }
    auto& registers = joined->registers;
    registers.insert(joined->offset < later.offset ? registers.end() : registers.begin(),
                     later.registers.begin(), later.registers.end());
    joined->offset = std::min(joined->offset, later.offset);
    joined->instrs.insert(joined->instrs.end(), later.instrs.begin(), later.instrs.end());
    return joined;
  }
  return std::nullopt;
}

// The shortest instruction that does it all, or none.
MachineOpcode OpcodeFor(const Processor& processor, const Transfer& transfer, Liveness& live) {
  const auto& [loads, base, offset, registers, instrs] = transfer;
  const bool is_pair = registers.size() == 2;
  if (offset == 0 &&
      std::ranges::adjacent_find(registers, std::greater_equal()) == registers.end()) {
    const bool are_low = base <= R7 && registers.back() <= R7;
    if (are_low && !transfer.Has(base) && !live.IsLive(base))
      return loads ? (is_pair ? LDMtwopost : LDMthreepost) : is_pair ? STMtwopost : STMthreepost;
    if (are_low && loads && transfer.Has(base)) return is_pair ? LDMtwo : LDMthree;
    if (processor.is_thumb2 && !is_pair) return loads ? LDMthree : STMthree;
  }
  // On a Cortex-M3, an interrupt can spoil an ldrd whose first result is its base (erratum 602117).
  const bool meets_erratum =
      loads && registers[0] == base && !processor.has_dsp && !processor.is_v8;
  if (!processor.is_thumb2 || !is_pair || meets_erratum ||
      !FitsOffset(processor, float_addr, base == SP, offset))
    return kNoOpcode;
  return loads ? t2LDRD : t2STRD;
}

void Join(const Transfer& transfer, MachineOpcode opcode, InstrSink& sink) {
  MachineFunction& function = sink.function();
  OperandList operands;
  for (const PhysReg reg : transfer.registers) operands.push_back(Reg(reg));
  operands.push_back(Reg(transfer.base));
  if (opcode == t2LDRD || opcode == t2STRD) {
    operands.insert(operands.end(), {Operand(), Imm(transfer.offset)});
  } else if (operands.size() < function.target().instr(opcode).num_machine_operands) {
    operands.insert(transfer.loads ? operands.end() : operands.begin(), Reg(transfer.base));
  }
  for (const InstrId id : absl::MakeConstSpan(transfer.instrs).first(transfer.instrs.size() - 1))
    sink.Remove(id);
  sink.Add(opcode, operands);
  MemOperandId* accesses = function.instr(sink.last()).memory.data();
  for (const InstrId id : transfer.instrs) {
    for (const MemOperandId access : function.instr(id).memory) {
      if (access) *accesses++ = access;
    }
  }
  // A debugger must know from the first store's place on that memory is out of date.
  if (!function.is_described) return;
  const auto node_of = [&](InstrId id) { return function.OriginOf(id).node; };
  function.SetOrigin(sink.last(),
                     function.OriginOf(std::ranges::min(transfer.instrs, {}, node_of)));
}

}  // namespace

void AddJoined(const Processor& processor, InstrId id, Liveness& live, InstrSink& sink) {
  const MachineFunction& function = sink.function();
  const std::optional<Transfer> own =
      function.is_optimized ? TransferOf(function, id) : std::nullopt;
  const Window window = sink.Recent(kWindowSize);
  const std::optional<Transfer> pair = own ? Extend(function, window, *own) : std::nullopt;
  if (!pair) return sink.Add(id);
  for (const std::optional<Transfer>& transfer : {Extend(function, window, *pair), pair}) {
    const MachineOpcode opcode = transfer ? OpcodeFor(processor, *transfer, live) : kNoOpcode;
    if (transfer && opcode != kNoOpcode) return Join(*transfer, opcode, sink);
  }
  sink.Add(id);
}

}  // namespace chaindag::thumb
