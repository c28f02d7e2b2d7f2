// Typed 32-bit indices, and the dense tables that they index.

#ifndef CHAINDAG_DAG_IDS_H_
#define CHAINDAG_DAG_IDS_H_

#include <cassert>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "chaindag/dag/unit_mask.h"

namespace chaindag {

// An index into one kind of array. A default-constructed one names nothing and tests false.
template <typename Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(size_t index) : index_(static_cast<uint32_t>(index)) {}

  constexpr uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != kNone; }
  constexpr auto operator<=>(const Id&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, Id id) {
    return Hash::combine(std::move(hash), id.index_);
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  uint32_t index_ = kNone;
};

// The ids from `first` up to, but without, `last`.
template <typename Key>
class IdRange {
 public:
  struct Iterator {
    uint32_t index;
    Key operator*() const { return Key(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  IdRange(size_t first, size_t last)
      : first_(static_cast<uint32_t>(first)), last_(static_cast<uint32_t>(last)) {}
  Iterator begin() const { return {first_}; }
  Iterator end() const { return {last_}; }

 private:
  uint32_t first_;
  uint32_t last_;
};

// A vector that only its own kind of id can index.
template <typename Key, typename T>
class IdVector : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  using Base::Base;

  typename Base::reference operator[](Key id) { return Base::operator[](id.index()); }
  typename Base::const_reference operator[](Key id) const { return Base::operator[](id.index()); }

  Key Add(T element) {
    this->push_back(std::move(element));
    return Key(this->size() - 1);
  }
  IdRange<Key> ids() const { return {0, this->size()}; }
};

using NodeId = Id<struct NodeTag>;
using ValueId = Id<struct ValueTag>;  // One result of one node.
using BlockId = Id<struct BlockTag>;
using SymbolId = Id<struct SymbolTag>;
using FrameId = Id<struct FrameTag>;
using MemOperandId = Id<struct MemOperandTag>;

// A physical register: an index into the target's register table, where 0 means none.
enum class PhysReg : uint16_t { kNone = 0 };
inline constexpr size_t kMaxPhysRegs = 1024;  // With kNone.

// An index into the target's table of register classes.
enum class ClassId : uint8_t { kNone = UINT8_MAX };

}  // namespace chaindag

#endif  // CHAINDAG_DAG_IDS_H_
