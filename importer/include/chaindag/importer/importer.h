// Compiles LLVM IR by calling the public builder, as any other front end would.

#ifndef CHAINDAG_IMPORTER_IMPORTER_H_
#define CHAINDAG_IMPORTER_IMPORTER_H_

#include <string>

#include "absl/status/status.h"
#include "chaindag/codegen/compiler.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace chaindag {

struct ImportOptions {
  // Whether LLVM's alias analysis is the oracle, in place of the built-in one.
  bool llvm_alias_analysis = true;
  // As the back end was told. It decides how thread-local variables are reached.
  bool position_independent = false;
  // Whether the warnings that the IR asks for, such as -Wframe-larger-than's, go to the diagnostic
  // handler of the module's context once all has compiled. LLVM's default handler prints them.
  bool warn = true;
  // If set, a line is added to it for each function, as in the file that -fstack-usage writes.
  std::string* stack_usage = nullptr;
};

// Hands everything in the module to the compiler, which is then ready to Finish. The module must
// have passed LLVM's verifier, and have a data layout. An error names the function and the
// instruction, or the global, at fault. The module is left as it was, so that another code
// generator can take it. Each function is compiled for the CPU and features that it names.
absl::Status ImportModule(llvm::Module& module, Compiler& compiler,
                          const ImportOptions& options = {});

}  // namespace chaindag

#endif  // CHAINDAG_IMPORTER_IMPORTER_H_
