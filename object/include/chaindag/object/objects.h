// Makes ELF objects. A front end needs none of this: it sets CompileOptions::file_type.

#ifndef CHAINDAG_OBJECT_OBJECTS_H_
#define CHAINDAG_OBJECT_OBJECTS_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "chaindag/emit/streamer.h"
#include "chaindag/object/llvm_assembler.h"

namespace llvm {
class MCTargetOptions;
}

namespace chaindag {

// All that objects need to know of a back end. Backend::object_target gives it.
struct ObjectTarget {
  const Target& target;
  const AsmSyntax& syntax;
  const LlvmAssembler* assembler = nullptr;  // Null if LLVM has none.
};

struct ObjectOptions {
  // If set, it is given each of the assembler's warnings.
  std::function<void(const std::string&)> warn;
  // A host's options for LLVM's assembler, such as clang's. They must outlive the compiler.
  const llvm::MCTargetOptions* llvm_options = nullptr;
};

// It fails if the machine has neither encodings nor an assembler in LLVM.
absl::StatusOr<std::unique_ptr<Streamer>> MakeObjectStreamer(const ObjectTarget& machine,
                                                             const Module& module,
                                                             ObjectOptions options);

// The object that assembly text gives, or the first error. With a `path`, a message names the line.
// Without one it quotes the line, since the user has never seen the text.
absl::StatusOr<std::string> Assemble(const ObjectTarget& machine, const std::string& text,
                                     const ObjectOptions& options = {},
                                     absl::string_view path = "");

}  // namespace chaindag

#endif  // CHAINDAG_OBJECT_OBJECTS_H_
