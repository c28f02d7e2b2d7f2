// Makes one store of plain stores to adjacent bytes, if they write constants or the pieces of one
// value:
//
//     p[0] = 1;  p[1] = 2;                is a store of 0x0201, on a little-endian machine
//     p[0] = x >> 8;  p[1] = x;           is a store of x, with its bytes swapped
//
// Each new store is tried with the last few. A merged store joins those in turn, so a long run
// grows through narrower ones up to a word, or up to a vector register if it is all zeros.

#ifndef CHAINDAG_BUILDER_MEMORY_STORE_MERGING_H_
#define CHAINDAG_BUILDER_MEMORY_STORE_MERGING_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "memory/adjacent_accesses.h"

namespace chaindag {

class StoreMerger {
 public:
  explicit StoreMerger(DagWriter& writer) : writer_(writer) {}

  void BeginBlock() { recent_.clear(); }
  // Takes a plain store that was just built.
  void Add(NodeId node);

 private:
  struct Store : NarrowAccess {
    MemOperandId operand;
    ValueId source;  // None for a constant.
    uint64_t constant = 0;
    uint32_t count = 1;  // Of the front end's stores that it stands for.
  };
  using Stores = absl::InlinedVector<Store, 8>;

  // Nothing if it can be no part of a wider store.
  std::optional<Store> Describe(NodeId node);
  // The stores like `store` that adjoin it or each other, with itself, in order of address.
  Stores RunAround(const Store& store) const;
  bool Merge(absl::Span<const Store> stores, uint32_t bytes);
  // Fills in what `merged` writes. False if that cannot be had, or costs more than it saves.
  bool JoinConstants(absl::Span<const Store> stores, Store& merged) const;
  // The type of the register that holds so many bytes, or none.
  Type TypeFor(uint32_t bytes) const;
  ValueId ValueOf(const Store& merged, Type type);

  DagWriter& writer_;
  std::vector<Store> recent_;  // Oldest first.
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_MEMORY_STORE_MERGING_H_
