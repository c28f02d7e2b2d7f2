#include "heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <climits>
#include <cstdint>
#include <cstdlib>

#include "llvm/Support/BuryPointer.h"

namespace chaindag::driver {

void PreferHugePages() {
#ifdef __GLIBC__
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kAdvised = 512 * kHugePage;  // Only the pages that get used take memory.
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_MMAP_MAX, 0);
  void* const heap = std::malloc(kAdvised);
  if (heap == nullptr) return;
  // What lies before the first huge page could only have small ones, so it stays allocated.
  const size_t gap = kHugePage - reinterpret_cast<uintptr_t>(heap) % kHugePage;
  madvise(static_cast<char*>(heap) + gap, kAdvised - kHugePage, MADV_HUGEPAGE);
  llvm::BuryPointer(std::realloc(heap, gap));
#endif
}

}  // namespace chaindag::driver
