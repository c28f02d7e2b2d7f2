// Reads and verifies LLVM IR.

#ifndef CHAINDAG_DRIVER_INPUT_H_
#define CHAINDAG_DRIVER_INPUT_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

namespace chaindag::driver {

// LLVM's readers verify a module that has debug information, and abort if it is invalid. This
// stops them, through an option of LLVM's that must still be registered.
void LeaveVerificationToUs();

// A file, or standard input for "-".
absl::StatusOr<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(const std::string& path);

enum class InputKind : uint8_t { kIr, kAssembly, kObject };
// Assembly is known by its name, which ends in .s. Whatever is unknown is taken for IR.
InputKind KindOf(llvm::MemoryBufferRef buffer);

// Text or bitcode. The result has a triple: `triple`, or else its own, or else the host's. If it
// came without a data layout, it has that triple's. Bitcode loses the names of its values and
// blocks, unless they are to be kept.
absl::StatusOr<std::unique_ptr<llvm::Module>> ParseModule(llvm::MemoryBufferRef buffer,
                                                          const std::string& triple,
                                                          bool keep_names,
                                                          llvm::LLVMContext& context);

// For what needs only a machine. Its triple is `triple`, or else the host's.
std::unique_ptr<llvm::Module> EmptyModule(const std::string& triple, llvm::LLVMContext& context);

// An error gives the first fault, and the function that holds it.
absl::Status VerifyModule(llvm::Module& module);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_INPUT_H_
