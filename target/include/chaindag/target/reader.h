// Reads a machine's description from TableGen, and writes it as C++.
//
// LLVM's parser ends the process after a few errors, such as a !cast to a name that no record has.
// The message then goes to standard error. All other errors are returned.

#ifndef CHAINDAG_TARGET_READER_H_
#define CHAINDAG_TARGET_READER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/target/tables.h"

namespace chaindag {

// The result owns all that its tables point at. An error has a line for each mistake, which starts
// with "FILE:LINE: ". One of `include_dirs` must hold chaindag/target/machine.td. `included`, if
// given, receives the path of each file that the description includes, at any depth.
absl::StatusOr<std::shared_ptr<const TargetTables>> ReadDescription(
    const std::string& path, absl::Span<const std::string> include_dirs,
    std::vector<std::string>* included = nullptr);

// The same for text in memory, which errors call `name`.
absl::StatusOr<std::shared_ptr<const TargetTables>> ParseDescription(
    absl::string_view text, const std::string& name, absl::Span<const std::string> include_dirs,
    std::vector<std::string>* included = nullptr);

// The tables of `base`, with the instructions, patterns and timings that `text` defines. The text
// sees all of the description's records and classes, and includes files from the folder of `name`.
// Opcodes keep their numbers, and a new pattern goes before an old one that is as good. What `base`
// points at must outlive the result.
absl::StatusOr<std::shared_ptr<const TargetTables>> ExtendDescription(const TargetTables& base,
                                                                      absl::string_view text,
                                                                      const std::string& name);

struct GeneratedCode {
  // Declares Tables(), and a constant for each register, class, sub-register index, address mode
  // and instruction.
  std::string header;
  std::string source;
};

GeneratedCode WriteTables(const TargetTables& tables, absl::string_view cpp_namespace);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_H_
