#include "heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

namespace chaindag::driver {

void PreferHugePages() {
#ifdef __GLIBC__
  constexpr size_t kHugePage = size_t{2} << 20;
  // A huge page takes memory once any of it is used. Beyond this size, the spare room of large
  // tables would add more to the peak than the time is worth.
  constexpr size_t kAdvised = 20 * kHugePage;
  mallopt(M_TRIM_THRESHOLD, 4 * kAdvised);
  mallopt(M_MMAP_MAX, 0);
  void* const heap = std::aligned_alloc(kHugePage, kAdvised);
  if (heap != nullptr) madvise(heap, kAdvised, MADV_HUGEPAGE);
  std::free(heap);
#endif
}

}  // namespace chaindag::driver
