// The program's `operator new`.
//
// Small objects are handed out in the order of their addresses. LLVM allocates each instruction by
// itself, and the reader, the verifier and the importer then follow the links from one to the next.
// malloc scatters them over whatever gaps it has, so each step waits for memory. Here they lie in a
// row, which the processor fetches ahead.
//
//     chunk:   | size | object ... | size | object ... | unused ...
//
// A freed object waits in a list for the next request of its size.
//
// A large table has a mapping of its own. Its spare capacity then takes no memory, and what it
// outgrows goes back to the system. In the heap's huge pages, both would stay. But its
// pages come 4 KB at a time, which would slow a huge input by a fifth. So only the first few are
// mapped.

#include <sys/mman.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t kAlign = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr size_t kLargest = 512;  // Of the small objects, with its header.
constexpr size_t kChunk = size_t{32} << 10;
constexpr size_t kLeastMapped = size_t{256} << 10;  // What lies between comes from malloc.
constexpr size_t kMappedInAll = size_t{64} << 20;

// It lies just before its object, since `delete` is not always told the size. A small object's
// counts granules, and a mapped one's counts bytes.
using Header = size_t;
constexpr Header kFromMalloc = 0;

struct FreeObject {
  FreeObject* next;
};

struct Pool {
  std::byte* next = nullptr;  // Where the next object starts.
  size_t room = 0;
  size_t mapped = 0;                                          // So far, whether freed or not.
  std::array<FreeObject*, kLargest / kAlign + 1> freed = {};  // By size.
};
constinit thread_local Pool pool;

Header& HeaderOf(void* object) { return static_cast<Header*>(object)[-1]; }

void* Map(size_t size) {
  void* const memory =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory != MAP_FAILED ? memory : nullptr;
}

// Memory with room for a header before it.
[[gnu::noinline]] std::byte* Obtain(size_t size, void* (*source)(size_t)) {
  for (;;) {
    if (void* memory = size < PTRDIFF_MAX - kAlign ? source(size + kAlign) : nullptr)
      return static_cast<std::byte*>(memory) + kAlign;
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}

}  // namespace

void* operator new(size_t size) {
  if (size > kLargest - sizeof(Header)) {
    const bool is_mapped = size >= kLeastMapped && size <= kMappedInAll - pool.mapped;
    if (is_mapped) pool.mapped += size;
    void* const object = Obtain(size, is_mapped ? Map : std::malloc);
    HeaderOf(object) = is_mapped ? size : kFromMalloc;
    return object;
  }
  const size_t granules = (size + sizeof(Header) + kAlign - 1) / kAlign;
  if (FreeObject* const reused = pool.freed[granules]) {
    pool.freed[granules] = reused->next;
    return reused;
  }
  const size_t stride = granules * kAlign;
  if (pool.room < stride) {
    pool.next = Obtain(kChunk, std::malloc);
    pool.room = kChunk;
  }
  void* const object = pool.next;
  pool.next += stride;
  pool.room -= stride;
  HeaderOf(object) = granules;
  return object;
}

void operator delete(void* object) noexcept {
  if (object == nullptr) return;
  const Header header = HeaderOf(object);
  if (header == kFromMalloc) {
    std::free(static_cast<std::byte*>(object) - kAlign);
  } else if (header >= kLeastMapped) {
    munmap(static_cast<std::byte*>(object) - kAlign, header + kAlign);
  } else {
    pool.freed[header] = new (object) FreeObject{pool.freed[header]};
  }
}

void operator delete(void* object, size_t /*size*/) noexcept { operator delete(object); }
