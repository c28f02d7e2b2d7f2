#include "chaindag/object/described.h"

#include <algorithm>
#include <bit>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/emit/code_bytes.h"

namespace chaindag::object {
namespace {

using Kind = OperandDesc::Kind;

std::vector<PhysReg> MembersFor(const Target& target, MachineOpcode opcode,
                                const OperandDesc& operand, AddressPart part) {
  if (operand.kind == Kind::kFixedRegister) return {operand.reg};
  ClassId id = part == kIndex ? operand.index_class : operand.reg_class;
  if (id == ClassId::kNone) id = target.properties().address_registers;
  std::vector<PhysReg> members;
  for (const RegisterClassDesc& desc : target.tables().classes) {
    // Moves serve every class that names them, whatever their operands say.
    const bool is_moved = operand.kind == Kind::kRegister && !desc.is_flags &&
                          (desc.copy == opcode || desc.load == opcode || desc.store == opcode);
    const bool is_own = id != ClassId::kNone
                            ? &desc == &target.reg_class(id)
                            : std::ranges::count(desc.types, target.pointer_type()) != 0;
    if (!is_own && !is_moved) continue;
    for (const PhysReg reg : desc.registers) {
      if (std::ranges::count(members, reg) == 0) members.push_back(reg);
    }
  }
  return members;
}

}  // namespace

absl::Status CheckDescribed(const ObjectTarget& machine) {
  const auto refuse = [&](absl::string_view cause) {
    return absl::UnimplementedError(absl::StrCat(machine.target.tables().name, cause));
  };
  const AsmSyntax& syntax = machine.syntax;
  if (machine.target.tables().encodings.empty())
    return refuse(" has no encodings and no assembler, so it can give only assembly text");
  if (!std::has_single_bit(syntax.CodeWordSize()))
    return refuse("'s CodeWordSize must be a power of two");
  if (syntax.CodeWordSize() != 1 && syntax.CodeAddressOperator().empty())
    return refuse(" has a CodeWordSize, so its objects need a CodeAddressOperator too");
  if (syntax.LoopAlignment() > InstructionAlignment(machine) && NopOf(machine).empty())
    return refuse(" has a LoopAlignment, so its objects need an instruction `nop` to pad with");
  return absl::OkStatus();
}

std::vector<FixupDesc> FixupsOf(const ObjectTarget& machine) {
  const absl::Span<const FixupDesc> described = machine.target.tables().fixups;
  std::vector<FixupDesc> fixups(described.begin(), described.end());
  const uint32_t word = machine.syntax.CodeWordSize();
  FixupDesc& pointer = fixups[kCodePointer];
  pointer.shift = static_cast<uint8_t>(std::countr_zero(word));
  pointer.zero_bits = word - 1;
  if (pointer.size < sizeof(int64_t)) pointer.max *= word;
  return fixups;
}

uint32_t InstructionAlignment(const ObjectTarget& machine) {
  uint32_t sizes = 0;
  for (const EncodingDesc& encoding : machine.target.tables().encodings) sizes |= encoding.size;
  return std::max(sizes != 0 ? 1U << std::countr_zero(sizes) : 1, machine.syntax.CodeWordSize());
}

std::string NopOf(const ObjectTarget& machine) {
  const Target& target = machine.target;
  MachineOpcode nop = target.properties().delay_slot_nop;
  for (size_t number = 0; number < target.tables().instructions.size(); ++number) {
    const auto opcode = static_cast<MachineOpcode>(number);
    const InstrDesc& desc = target.instr(opcode);
    if (desc.operands.empty() && desc.assembly.size() == 1 && IsStatement(target, opcode) &&
        absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(desc.assembly[0].text), "nop"))
      nop = opcode;
  }
  if (nop == kNoOpcode) return "";
  CodeBytes code(target, machine.syntax);
  code.Add(nop, {});
  return code.status().ok() ? std::string(code.bytes()) : "";
}

std::vector<PhysReg> RegistersFor(const Target& target, MachineOpcode opcode,
                                  const OperandDesc& operand, AddressPart part) {
  std::vector<PhysReg> registers = MembersFor(target, opcode, operand, part);
  if (registers.size() == 1) return registers;
  UnitMask in_classes = 0;
  for (const RegisterClassDesc& desc : target.tables().classes) {
    for (const PhysReg reg : desc.registers) in_classes |= target.units(reg);
  }
  const auto number_of = [&](PhysReg reg) {
    return target.reg(target.SubRegister(reg, operand.view)).encoding;
  };
  const auto offer = [&](PhysReg reg) {
    if (number_of(reg) != kNoEncoding &&
        std::ranges::count(registers, number_of(reg), number_of) == 0)
      registers.push_back(reg);
  };
  offer(target.properties().stack_pointer);
  for (size_t index = 1; index < target.tables().registers.size(); ++index) {
    const auto reg = static_cast<PhysReg>(index);
    if ((target.units(reg) & in_classes) == 0) offer(reg);
  }
  return registers;
}

bool IsStatement(const Target& target, MachineOpcode opcode) {
  const absl::Span<const AsmPiece> pieces = target.instr(opcode).assembly;
  const auto breaks = [](const AsmPiece& piece) { return absl::StrContains(piece.text, '\n'); };
  return target.encoding(opcode) != nullptr && !pieces.empty() &&
         std::ranges::none_of(pieces, breaks);
}

void CompleteOperands(const Target& target, MachineOpcode opcode, absl::Span<Operand> operands) {
  const InstrDesc& desc = target.instr(opcode);
  for (const FieldDesc& field : target.encoding(opcode)->fields) {
    Operand& operand = operands[field.position];
    if (operand.is_none() && field.kind == FieldDesc::Kind::kConstant && field.min == field.max)
      operand = Operand::Immediate(field.min);
  }
  for (const OperandDesc& declared : desc.operands) {
    Operand& operand = operands[declared.position];
    if (declared.tied_to != kNoIndex) {
      Operand& output = operands[desc.operands[declared.tied_to].position];
      operand.is_none() ? operand = output : output = output.is_none() ? operand : output;
    }
    if (!operand.is_none()) continue;
    if (declared.kind == Kind::kFixedRegister) operand = Operand::Use(declared.reg);
    if (declared.kind == Kind::kRegister &&
        target.reg_class(declared.reg_class).registers.size() == 1)
      operand = Operand::Use(target.reg_class(declared.reg_class).registers[0]);
  }
}

}  // namespace chaindag::object
