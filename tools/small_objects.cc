// The program's `operator new`, which hands out small objects in the order of their addresses.
//
// LLVM allocates each instruction by itself, and the reader, the verifier and the importer then
// follow the links from one to the next. malloc scatters them over whatever gaps it has, so each
// step waits for memory. Here they lie in a row, which the processor fetches ahead.
//
//     chunk:   | size | object ... | size | object ... | unused ...
//
// A freed object waits in a list for the next request of its size.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t kAlign = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr size_t kLargest = 512;  // With its header. Larger objects come straight from malloc.
constexpr size_t kChunk = size_t{32} << 10;

// It lies just before its object, since `delete` is not always told the size.
using Header = size_t;
constexpr Header kFromMalloc = 0;

struct FreeObject {
  FreeObject* next;
};

struct Pool {
  std::byte* next = nullptr;  // Where the next object starts.
  size_t room = 0;
  std::array<FreeObject*, kLargest / kAlign + 1> freed = {};  // By size.
};
constinit thread_local Pool pool;

Header& HeaderOf(void* object) { return static_cast<Header*>(object)[-1]; }

// Memory with room for a header before it.
[[gnu::noinline]] std::byte* FromMalloc(size_t size) {
  for (;;) {
    if (void* memory = size < PTRDIFF_MAX - kAlign ? std::malloc(size + kAlign) : nullptr)
      return static_cast<std::byte*>(memory) + kAlign;
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}

}  // namespace

void* operator new(size_t size) {
  if (size > kLargest - sizeof(Header)) {
    void* const object = FromMalloc(size);
    HeaderOf(object) = kFromMalloc;
    return object;
  }
  const size_t granules = (size + sizeof(Header) + kAlign - 1) / kAlign;
  if (FreeObject* const reused = pool.freed[granules]) {
    pool.freed[granules] = reused->next;
    return reused;
  }
  const size_t stride = granules * kAlign;
  if (pool.room < stride) {
    pool.next = FromMalloc(kChunk);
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
  const Header granules = HeaderOf(object);
  if (granules == kFromMalloc) return std::free(static_cast<std::byte*>(object) - kAlign);
  pool.freed[granules] = new (object) FreeObject{pool.freed[granules]};
}

void operator delete(void* object, size_t /*size*/) noexcept { operator delete(object); }
