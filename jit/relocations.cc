#include "relocations.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "llvm/ExecutionEngine/JITLink/x86_64.h"

namespace chaindag::jit {
namespace {

namespace x86 = llvm::jitlink::x86_64;
using llvm::jitlink::Block;
using llvm::jitlink::Edge;

// The processor counts a distance from the end of its field.
constexpr int64_t kFieldSize = 4;

bool Reaches(const Block& block, const Edge& edge) {
  const uint64_t target = edge.getTarget().getAddress().getValue() + edge.getAddend();
  const auto distance = static_cast<int64_t>(target - block.getFixupAddress(edge).getValue());
  switch (edge.getKind()) {
    case x86::Pointer32:
      return llvm::isUInt<32>(target);
    case x86::Pointer32Signed:
      return llvm::isInt<32>(static_cast<int64_t>(target));
    case x86::Delta32:
      return llvm::isInt<32>(distance);
    case x86::PCRel32:
      return llvm::isInt<32>(distance - kFieldSize);
    default:
      return true;
  }
}

}  // namespace

bool NeedsLowAddresses(llvm::jitlink::LinkGraph& graph) {
  const auto is_low = [](const Edge& edge) {
    return edge.getKind() == x86::Pointer32 || edge.getKind() == x86::Pointer32Signed;
  };
  return llvm::any_of(graph.blocks(), [&](const Block* block) {
    return block->getSection().getMemLifetime() != llvm::orc::MemLifetime::NoAlloc &&
           llvm::any_of(block->edges(), is_low);
  });
}

void KeepGotAccesses(llvm::jitlink::LinkGraph& graph) {
  for (Block* block : graph.blocks()) {
    for (Edge& edge : block->edges()) {
      if (edge.getKind() != x86::RequestGOTAndTransformToPCRel32GOTLoadRelaxable &&
          edge.getKind() != x86::RequestGOTAndTransformToPCRel32GOTLoadREXRelaxable)
        continue;
      edge.setKind(x86::RequestGOTAndTransformToDelta32);
      edge.setAddend(edge.getAddend() - kFieldSize);
    }
  }
}

absl::Status CheckReach(llvm::jitlink::LinkGraph& graph) {
  for (const Block* block : graph.blocks()) {
    for (const Edge& edge : block->edges()) {
      if (!edge.getTarget().isExternal() || Reaches(*block, edge)) continue;
      return absl::OutOfRangeError(
          absl::StrCat("@", (*edge.getTarget().getName()).str(),
                       " is more than 2 GB away, and the module takes it to be near: declare it "
                       "without dso_local, or compile with -fPIC"));
    }
  }
  return absl::OkStatus();
}

}  // namespace chaindag::jit
