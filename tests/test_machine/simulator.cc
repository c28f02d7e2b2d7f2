#include "simulator.h"

#include <bit>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/machine/print.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

constexpr int kMaxBlocksRun = 10000;
constexpr Word kGarbage = 0xdead;

enum Flag : Word { kZero = 1, kLess = 2, kCarry = 4, kOverflow = 8 };

class Processor {
 public:
  Processor(const MachineFunction& function, Environment& environment)
      : function_(function), environment_(environment), virtuals_(function.num_vregs(), kGarbage) {
    units_.fill(kGarbage);
  }

  absl::StatusOr<Word> Run(const Arguments& arguments) {
    const absl::Span<const PhysReg> registers = TestTarget().convention().arguments[0].registers;
    for (size_t i = 0; i < arguments.size(); ++i) Set(Operand::Def(registers[i]), arguments[i]);
    BlockId at = function_.layout[0];
    for (int count = 0; count < kMaxBlocksRun; ++count) {
      const MachineBlock& block = function_.block(at);
      for (const InstrId id : block.instrs) {
        if (function_.IsExit(id)) return static_cast<Word>(Get(Operand::Use(R0)));
        if (!Step(id)) {
          return absl::UnimplementedError(absl::StrCat("cannot run ", PrintInstr(function_, id)));
        }
      }
      MovePhis(block);
      at = block.successors[successor_].block;
    }
    return absl::DeadlineExceededError("the function does not return");
  }

 private:
  // A pair has its low half in the low bits.
  uint32_t Get(const Operand& operand) const {
    if (operand.kind == Operand::Kind::kFrame) return Environment::AddressOf(operand.frame());
    if (operand.kind == Operand::Kind::kSymbol) {
      return Environment::AddressOf(operand.symbol()) + operand.imm;
    }
    if (!operand.is_register()) return static_cast<Word>(operand.imm);
    if (const uint64_t units = function_.UnitsOf(operand).first_word()) {
      const uint32_t high = std::has_single_bit(units) ? 0 : units_[std::bit_width(units) - 1];
      return high << 16 | units_[std::countr_zero(units)];
    }
    const uint32_t whole = virtuals_[operand.vreg()];
    return operand.sub_reg == hi ? whole >> 16 : operand.sub_reg == lo ? whole & 0xffff : whole;
  }

  void Set(const Operand& operand, uint32_t value) {
    if (operand.is_none()) return;
    if (const uint64_t units = function_.UnitsOf(operand).first_word()) {
      units_[std::bit_width(units) - 1] = value >> 16;
      units_[std::countr_zero(units)] = value;
      return;
    }
    uint32_t& whole = virtuals_[operand.vreg()];
    if (operand.sub_reg == 0) {
      whole = function_.vreg_classes[operand.vreg()] == PAIR ? value : value & 0xffff;
    } else {
      whole = operand.sub_reg == hi ? (whole & 0xffff) | value << 16 : (whole & ~0xffffU) | value;
    }
  }

  void MovePhis(const MachineBlock& block) {
    std::vector<std::pair<VReg, uint32_t>> moves;
    for (const PhiMove& move : block.phi_moves) {
      if (move.successor == successor_) moves.emplace_back(move.to, virtuals_[move.from]);
    }
    for (const auto& [to, value] : moves) virtuals_[to] = value;
  }

  // These take the position of an operand of the current instruction.
  uint32_t In(size_t position) const { return Get(operands_[position]); }
  Word Address(size_t position) const { return In(position) + In(position + kDisplacement); }
  Word Load(size_t position) { return environment_.Read(Operation(0), Address(position)); }
  void Store(size_t position, Word value, size_t operation = 0) {
    environment_.Write(Operation(operation), Address(position), value);
  }

  const MemOperand* Operation(size_t index) const {
    const MemOperandId id = function_.instr(current_).memory[index];
    return id ? &function_.mem_operands[id] : nullptr;
  }

  Word Carry() const { return (Get(Operand::Use(FLAGS)) & kCarry) != 0 ? 1 : 0; }

  // a + b + carry, or a - b - carry.
  Word Sum(int sign, Word a, Word b, Word carry = 0) {
    const int as_unsigned = a + sign * (b + carry);
    const int as_signed = static_cast<int16_t>(a) + sign * (static_cast<int16_t>(b) + carry);
    const auto result = static_cast<Word>(as_unsigned);
    new_flags_ = (result == 0 ? kZero : 0) | (as_signed < 0 ? kLess : 0) |
                 (as_unsigned != result ? kCarry : 0) |
                 (as_signed != static_cast<int16_t>(result) ? kOverflow : 0);
    return result;
  }

  bool Holds(Cond cond) const {
    static constexpr std::pair<Cond, Word> kAnyOf[] = {
        {Cond::kEq, kZero},          {Cond::kSlt, kLess},          {Cond::kSle, kLess | kZero},
        {Cond::kUlt, kCarry},        {Cond::kUle, kCarry | kZero}, {Cond::kCarry, kCarry},
        {Cond::kOverflow, kOverflow}};
    for (const auto& [tested, flags] : kAnyOf) {
      if (tested == cond) return (Get(Operand::Use(FLAGS)) & flags) != 0;
    }
    return !Holds(Inverse(cond));
  }

  // The value for the first operand, if it is an instruction that writes it.
  std::optional<uint32_t> Compute(MachineOpcode opcode) {
    // clang-format off
    switch (opcode) {
      case kCopy: case MOVrr: case MOVP: case MOVi: case MOVsym: return In(1);
      case kImplicitDef: return kGarbage;
      case LEA: return Address(1);
      case LD: return Load(1);
      case LDP: return Load(1) | uint32_t{environment_.Read(nullptr, Address(1) + 2)} << 16;
      case GETFLAGS: return Get(Operand::Use(FLAGS));
      case ADDrr: case ADDri: return Sum(1, In(2), In(3));
      case ADDrm: case ADDCrm: return Sum(1, In(2), Load(3));
      case ADCrr: return Sum(1, In(2), In(3), Carry());
      case SUBrr: return Sum(-1, In(2), In(3));
      case SUBrm: return Sum(-1, In(2), Load(3));
      case SBCrr: return Sum(-1, In(2), In(3), Carry());
      case SBCrm: return Sum(-1, In(2), Load(3), Carry());
      case DIFF: Set(operands_[0], 0); return Sum(-1, In(1), In(2));
      case ANDrr: case ANDri: return In(2) & In(3);
      case ORrr: case ORri: return In(2) | In(3);
      case XORrr: case XORri: return In(2) ^ In(3);
      case SHLrr: case SHLri: return In(2) << In(3) % 16;
      case SRLrr: case SRLri: return In(2) >> In(3) % 16;
      case SRArr: case SRAri: return static_cast<int16_t>(In(2)) >> In(3) % 16;
      case SXTB: return static_cast<int8_t>(In(1));
      case MUL: case UMULL: return In(1) * In(2);
      case MULrm: return In(1) * Load(2);
      case SMULL: return static_cast<int16_t>(In(1)) * static_cast<int16_t>(In(2));
      case UDIVL: return In(1) / In(2) | In(1) % In(2) << 16;
      case SETCC: return Holds(operands_[1].cond()) ? 1 : 0;
      case SELECT: return In(Holds(operands_[1].cond()) ? 2 : 3);
      case SWAPW: case XADDW: case CASW: return Update(opcode);
      default: return std::nullopt;
    }
    // clang-format on
  }

  Word Update(MachineOpcode opcode) {
    const Word old = Load(1);
    Store(1, opcode == SWAPW ? In(4) : opcode == XADDW ? old + In(4) : old == In(4) ? In(5) : old);
    return old;
  }

  // Whether it is one of the other instructions.
  bool Perform(MachineOpcode opcode) {
    // clang-format off
    switch (opcode) {
      case ST: Store(1, In(0)); break;
      case STP: Store(1, In(0)); environment_.Write(nullptr, Address(1) + 2, In(0) >> 16); break;
      case XORmr: Store(0, Load(0) ^ In(3), 1); break;
      case CMPrr: case CMPri: Sum(-1, In(0), In(1)); break;
      case CMPrm: Sum(-1, In(0), Load(1)); break;
      case PUTFLAGS: new_flags_ = In(0); break;
      case FENCE: case kMarker: environment_.Fence(*Operation(0)); break;
      case BR: successor_ = operands_[0].id; break;
      case BRCC: successor_ = Holds(operands_[0].cond()) ? operands_[1].id : 1 - operands_[1].id; break;
      case CALL: Call(); break;
      default: return false;
    }
    // clang-format on
    return true;
  }

  void Call() {
    const Word result = environment_.Call(*Operation(0), Get(Operand::Use(R0)));
    Set(Operand::Def(R0), result);
    for (const PhysReg reg : {R1, R2, R3}) Set(Operand::Def(reg), kGarbage);
  }

  bool Step(InstrId id) {
    current_ = id;
    operands_ = function_.operands(id);
    new_flags_ = kGarbage;
    const MachineOpcode opcode = function_.instr(id).opcode;
    if (const std::optional<uint32_t> result = Compute(opcode)) {
      Set(operands_[0], *result);
    } else if (!Perform(opcode)) {
      return false;
    }
    if ((function_.Writes(id) & TestTarget().units(FLAGS)) != 0) {
      Set(Operand::Def(FLAGS), new_flags_);
    }
    return true;
  }

  const MachineFunction& function_;
  Environment& environment_;
  std::array<Word, 64> units_;
  IdVector<VReg, uint32_t> virtuals_;
  InstrId current_;
  absl::Span<const Operand> operands_;
  Word new_flags_ = 0;
  uint32_t successor_ = 0;
};

}  // namespace

absl::StatusOr<Word> Simulate(const MachineFunction& function, const Arguments& arguments,
                              Environment& environment) {
  return Processor(function, environment).Run(arguments);
}

}  // namespace chaindag::test_machine
