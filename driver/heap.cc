#include "heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <climits>
#include <cstdlib>

namespace chaindag::driver {

void PreferHugePages() {
#ifdef __GLIBC__
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kAdvised = 512 * kHugePage;  // Only the pages that get used take memory.
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_MMAP_MAX, 0);
  void* const heap = std::aligned_alloc(kHugePage, kAdvised);
  if (heap != nullptr) madvise(heap, kAdvised, MADV_HUGEPAGE);
  std::free(heap);
#endif
}

}  // namespace chaindag::driver
