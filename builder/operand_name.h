// How a message names a call to the builder, and one of its parameters.

#ifndef CHAINDAG_BUILDER_OPERAND_NAME_H_
#define CHAINDAG_BUILDER_OPERAND_NAME_H_

#include <cstddef>
#include <optional>
#include <string>

#include "chaindag/dag/opcode.h"

namespace chaindag {

// "Load", or "Binary(add)".
class CallName {
 public:
  CallName(const char* function) : function_(function) {}  // NOLINT(google-explicit-constructor)
  CallName(const char* function, Opcode opcode) : function_(function), opcode_(opcode) {}

  std::string Spell() const;

 private:
  const char* function_;
  std::optional<Opcode> opcode_;
};

// "address", or "cases[2].target" from "cases[].target" and 2.
class OperandName {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  OperandName(const char* name, size_t index = 0) : name_(name), index_(index) {}

  std::string Spell() const;

 private:
  const char* name_;
  size_t index_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_OPERAND_NAME_H_
