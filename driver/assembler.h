// Makes an object file of our assembly text, with LLVM's MC layer.

#ifndef CHAINDAG_DRIVER_ASSEMBLER_H_
#define CHAINDAG_DRIVER_ASSEMBLER_H_

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/codegen/compiler.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/MC/MCTargetOptions.h"
#include "machine_choice.h"

namespace chaindag::driver {

// The names of the machine's features. Nothing if LLVM has no assembler for it.
std::optional<llvm::StringSet<>> FeaturesKnownToLlvm(const MachineChoice& machine);

class Assembler {
 public:
  using Warn = std::function<void(const std::string&)>;

  explicit Assembler(Warn warn, llvm::MCTargetOptions options = {})
      : warn_(std::move(warn)), options_(std::move(options)) {}

  // Has a compiler with these options hand its long data over as it is, rather than spell it out
  // for the assembler to read back. This must outlive that compiler.
  void TakeDataFrom(CompileOptions& options);

  // The object's bytes, or the assembler's first error.
  // Users' text may hold directives that change how the rest is read.
  absl::StatusOr<std::string> Assemble(const std::string& text, const MachineChoice& machine,
                                       bool has_users_text) const;

 private:
  Warn warn_;
  llvm::MCTargetOptions options_;
  std::vector<std::string> data_;
};

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_ASSEMBLER_H_
