// The memory of one module: a single mapping, so that its parts are within reach of each other.
//
// All of it is writable while the linker fills it, and none is executable. Each segment then gets
// its own rights. No two modules share a page, so a page of code never changes again.

#ifndef CHAINDAG_JIT_PAGES_H_
#define CHAINDAG_JIT_PAGES_H_

#include <cstddef>
#include <vector>

#include "llvm/ExecutionEngine/JITLink/JITLinkMemoryManager.h"

namespace chaindag::jit {

class Pages final : public llvm::jitlink::JITLinkMemoryManager {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() override;

  // The linker calls it once. Code with absolute 32-bit addresses goes in the lowest 2 GB.
  void allocate(const llvm::jitlink::JITLinkDylib* library, llvm::jitlink::LinkGraph& graph,
                OnAllocatedFunction done) override;
  // The memory stays until the destructor runs.
  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) override;

 private:
  class Unprotected;

  char* begin_ = nullptr;
  size_t size_ = 0;
};

}  // namespace chaindag::jit

#endif  // CHAINDAG_JIT_PAGES_H_
