// What the assembler, the linker and the disassembler know of a machine that LLVM does not. All of
// it follows from the description's encodings.

#ifndef CHAINDAG_OBJECT_DESCRIBED_H_
#define CHAINDAG_OBJECT_DESCRIBED_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/machine/operand.h"
#include "chaindag/object/objects.h"

namespace chaindag::object {

// Whether the description and its hooks say enough to make objects.
absl::Status CheckDescribed(const ObjectTarget& machine);

// Those of the description, with kCodePointer counting the machine's words of code.
std::vector<FixupDesc> FixupsOf(const ObjectTarget& machine);

// Every instruction starts at a multiple of so many bytes.
uint32_t InstructionAlignment(const ObjectTarget& machine);

// The bytes of an instruction that does nothing. Empty if it has none.
std::string NopOf(const ObjectTarget& machine);

// What may stand as a register operand, or as one part of an address: the members of its class, and
// then such others as the stack pointer, which are in no class.
std::vector<PhysReg> RegistersFor(const Target& target, MachineOpcode opcode,
                                  const OperandDesc& operand, AddressPart part = kBase);

// Whether its template is one statement, and it has an encoding.
bool IsStatement(const Target& target, MachineOpcode opcode);

// Fills in the operands that neither text nor bits need give: tied ones, and those with no choice.
void CompleteOperands(const Target& target, MachineOpcode opcode, absl::Span<Operand> operands);

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_DESCRIBED_H_
