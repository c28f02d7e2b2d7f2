// Turns the text of one instruction into bytes, by matching it against the description's templates.
// It is the part of the assembler that knows the machine. Expressions are its caller's business.

#ifndef CHAINDAG_OBJECT_INSTRUCTION_READER_H_
#define CHAINDAG_OBJECT_INSTRUCTION_READER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "chaindag/object/objects.h"

namespace chaindag::object {

class Grammar;

class InstructionReader {
 public:
  struct Value {
    std::optional<int64_t> number;  // If it is known already.
    bool has_names = false;
  };
  // It is given a part of the text, and returns nothing if that is no expression.
  using Evaluator = absl::FunctionRef<std::optional<Value>(absl::string_view)>;

  // Bytes that are to hold an expression plus an addend.
  struct Reference {
    uint32_t offset = 0;
    FixupId fixup = 0;
    absl::string_view expression;  // A part of the text, or empty for the instruction's start.
    int64_t addend = 0;

    bool operator==(const Reference&) const = default;
  };
  struct Form {
    std::string bytes;
    std::vector<Reference> references;

    bool operator==(const Form&) const = default;
  };
  // A symbol under one of the back end's operators, such as hi(x).
  struct Variant {
    uint8_t variant = 0;
    absl::string_view expression;
    absl::string_view offset;  // Another, to be added. It may be empty.
  };

  // What the machine refers to must outlive it.
  explicit InstructionReader(const ObjectTarget& machine);
  ~InstructionReader();

  // The encodings that the text can have, from the shortest. The right one is the first whose
  // references are all known and within reach, or else the last.
  absl::StatusOr<std::vector<Form>> Read(absl::string_view text, Evaluator evaluate) const;
  std::optional<Variant> ReadVariant(absl::string_view text) const;

 private:
  const ObjectTarget machine_;
  const std::unique_ptr<const Grammar> grammar_;
};

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_INSTRUCTION_READER_H_
