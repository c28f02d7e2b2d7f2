// What each instruction does to memory, as the machine's description has it. A memory operand only
// says what the instruction is meant to do.

#ifndef CHAINDAG_CHECK_DECLARED_ACCESSES_H_
#define CHAINDAG_CHECK_DECLARED_ACCESSES_H_

#include <cstdint>
#include <vector>

#include "chaindag/target/target.h"

namespace chaindag::check {

struct DeclaredAccess {
  // In bytes, and 0 for none. Where its patterns disagree, the width is kAmbiguous.
  static constexpr uint32_t kAmbiguous = UINT32_MAX;
  uint32_t read = 0;
  uint32_t written = 0;
  bool is_selected = false;  // Some pattern emits it.
  bool has_address = false;
  bool divides = false;

  bool is_known() const { return read != 0 || written != 0; }
};

// By opcode.
std::vector<DeclaredAccess> FindDeclaredAccesses(const Target& target);

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_DECLARED_ACCESSES_H_
