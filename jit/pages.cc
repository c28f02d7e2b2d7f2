#include "pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "llvm/ExecutionEngine/JITLink/JITLink.h"
#include "llvm/Support/Memory.h"
#include "relocations.h"

namespace chaindag::jit {
namespace {

using llvm::jitlink::BasicLayout;
using llvm::orc::MemProt;
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

constexpr llvm::Align kPage = llvm::Align::Constant<4096>();

size_t SizeOf(const BasicLayout::Segment& segment) {
  return llvm::alignTo(segment.ContentSize + segment.ZeroFillSize, kPage);
}

llvm::Align AlignmentOf(const BasicLayout::Segment& segment) {
  return std::max(segment.Alignment, kPage);
}

}  // namespace

class Pages::Unprotected final : public InFlightAlloc {
 public:
  explicit Unprotected(llvm::jitlink::LinkGraph& graph) : layout(graph) {}

  void abandon(OnAbandonedFunction done) override { done(llvm::Error::success()); }

  void finalize(OnFinalizedFunction done) override {
    for (const auto& [group, segment] : layout.segments()) {
      if (group.getMemProt() == (MemProt::Read | MemProt::Write)) continue;
      if (const std::error_code error = llvm::sys::Memory::protectMappedMemory(
              {segment.WorkingMem, SizeOf(segment)},
              llvm::orc::toSysMemoryProtectionFlags(group.getMemProt()))) {
        return done(llvm::createStringError(
            error, "the system refuses to protect the module's memory: " + error.message()));
      }
    }
    done(FinalizedAlloc(llvm::orc::ExecutorAddr()));
  }

  BasicLayout layout;
};

Pages::~Pages() {
  if (begin_ != nullptr) munmap(begin_, size_);
}

void Pages::allocate(const llvm::jitlink::JITLinkDylib* /*library*/,
                     llvm::jitlink::LinkGraph& graph, OnAllocatedFunction done) {
  auto memory = std::make_unique<Unprotected>(graph);
  for (const auto& [group, segment] : memory->layout.segments())
    size_ += SizeOf(segment) + (AlignmentOf(segment).value() - kPage.value());
  size_ = std::max<size_t>(size_, kPage.value());  // No mapping may be empty.

  const bool is_low = NeedsLowAddresses(graph);
  void* mapped = mmap(nullptr, size_, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | (is_low ? MAP_32BIT : 0), -1, 0);
  if (mapped == MAP_FAILED) {
    const std::error_code error = llvm::errnoAsErrorCode();
    return done(llvm::createStringError(
        error, "there is no room for the module's " + llvm::Twine(size_) + " bytes" +
                   (is_low ? " in the lowest 2 GB, where code that is not position-independent "
                             "must lie: "
                           : ": ") +
                   error.message()));
  }
  char* next = begin_ = static_cast<char*>(mapped);
  for (auto& [group, segment] : memory->layout.segments()) {
    next += llvm::offsetToAlignedAddr(next, AlignmentOf(segment));
    segment.WorkingMem = next;
    segment.Addr = llvm::orc::ExecutorAddr::fromPtr(next);
    next += SizeOf(segment);
  }
  if (llvm::Error error = memory->layout.apply()) return done(std::move(error));
  done(std::move(memory));
}

void Pages::deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) {
  for (FinalizedAlloc& allocation : allocations) allocation.release();
  done(llvm::Error::success());
}

}  // namespace chaindag::jit
