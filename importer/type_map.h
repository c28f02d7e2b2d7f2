// LLVM's types as ours. We have no aggregates, so each becomes the list of its leaves:
//
//     { i8, [2 x ptr] }    =>    i8 at 0, i64 at 8, i64 at 16

#ifndef CHAINDAG_IMPORTER_TYPE_MAP_H_
#define CHAINDAG_IMPORTER_TYPE_MAP_H_

#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "chaindag/builder/lowering_hooks.h"
#include "chaindag/dag/type.h"
#include "llvm/IR/DataLayout.h"
#include "size_limits.h"

namespace chaindag::importer {

// Whether the type, or any type that it is made of, passes the test. Each is tested once.
bool AnyPartOf(llvm::Type& type, llvm::function_ref<bool(llvm::Type&)> test);

// Whether pointers may be into this address space: 0, the program's, or one that the machine
// declares. All must be as wide as those of space 0.
bool HasAddressSpace(const llvm::DataLayout& layout, const Target& target, unsigned space);

class TypeMap {
 public:
  struct Leaf {
    Type type;
    uint64_t offset = 0;
  };

  TypeMap(const llvm::DataLayout& layout, const Target& target, const LoweringHooks& hooks)
      : layout_(layout),
        target_(target),
        hooks_(&hooks),
        pointer_type_(Type::Integer(layout.getPointerSizeInBits())) {}

  // Another CPU may have other floats.
  void SetHooks(const LoweringHooks& hooks) {
    if (std::exchange(hooks_, &hooks) != &hooks) leaves_.clear();
  }

  const LoweringHooks& hooks() const { return *hooks_; }
  const llvm::DataLayout& layout() const { return layout_; }

  // None unless it is a scalar or a vector that we support.
  Type Find(const llvm::Type& type) const;
  // Of an aggregate. Null if one of them is unsupported, or there are too many. The result lasts
  // until the next call.
  const std::vector<Leaf>* Leaves(llvm::Type& aggregate);
  // How many leaves precede the member that `indices` name, in an aggregate that has Leaves.
  size_t FirstLeaf(llvm::Type& aggregate, llvm::ArrayRef<unsigned> indices);
  size_t CountLeaves(llvm::Type& member);
  absl::Status CheckNesting(const llvm::Type& type) { return check_nesting_(type); }

 private:
  bool AppendLeaves(llvm::Type& member, uint64_t offset, std::vector<Leaf>& leaves);

  const llvm::DataLayout& layout_;
  const Target& target_;
  const LoweringHooks* hooks_;
  Type pointer_type_;
  NestingCheck check_nesting_;
  absl::flat_hash_map<const llvm::Type*, std::vector<Leaf>> leaves_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_TYPE_MAP_H_
