// The warnings that IR asks a code generator for. They are held back until the whole module has
// compiled, since whoever compiles a refused module will give them too.

#ifndef CHAINDAG_IMPORTER_WARNINGS_H_
#define CHAINDAG_IMPORTER_WARNINGS_H_

#include <cstdint>
#include <vector>

#include "llvm/IR/Instructions.h"

namespace chaindag::importer {

class Warnings {
 public:
  // For a callee with the `warning` attribute.
  void NoteCall(const llvm::CallInst& call);
  // For -Wframe-larger-than.
  void NoteFrame(const llvm::Function& function, uint64_t size);

  // Hands them to the diagnostic handler of their module's context.
  void Report() const;

 private:
  struct LargeFrame {
    const llvm::Function* function;
    uint64_t size;
    uint64_t limit;
  };

  std::vector<const llvm::CallInst*> calls_;
  std::vector<LargeFrame> frames_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_WARNINGS_H_
