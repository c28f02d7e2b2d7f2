#include "type_map.h"

#include <utility>

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DerivedTypes.h"

namespace chaindag::importer {

bool AnyPartOf(llvm::Type& type, llvm::function_ref<bool(llvm::Type&)> test) {
  llvm::SmallSetVector<llvm::Type*, 8> parts;
  parts.insert(&type);
  for (size_t i = 0; i < parts.size(); ++i) {
    if (test(*parts[i])) return true;
    parts.insert_range(parts[i]->subtypes());
  }
  return false;
}

bool HasAddressSpace(const llvm::DataLayout& layout, const Target& target, unsigned space) {
  if (space == 0) return true;
  const unsigned bits = target.pointer_type().bits();
  return (space == layout.getProgramAddressSpace() || target.FindSpace(space) != nullptr) &&
         space <= UINT8_MAX && layout.getPointerSizeInBits(space) == bits &&
         layout.getIndexSizeInBits(space) == bits;
}

Type TypeMap::Find(const llvm::Type& type) const {
  switch (type.getTypeID()) {
    case llvm::Type::IntegerTyID: {
      const unsigned bits = type.getIntegerBitWidth();
      return bits <= Type::kMaxBits ? Type::Integer(bits) : Type();
    }
    case llvm::Type::PointerTyID:
      return HasAddressSpace(layout_, target_, type.getPointerAddressSpace()) ? pointer_type_
                                                                              : Type();
    case llvm::Type::FloatTyID:
      return f32;
    case llvm::Type::DoubleTyID:
      return f64;
    case llvm::Type::HalfTyID:
      return hooks_->HasFloat(f16) ? f16 : Type();
    case llvm::Type::X86_FP80TyID:
      return hooks_->HasFloat(f80) ? f80 : Type();
    case llvm::Type::FP128TyID:
      return f128;
    case llvm::Type::FixedVectorTyID: {
      const auto& vector = llvm::cast<llvm::FixedVectorType>(type);
      const Type element = Find(*vector.getElementType());
      if (element.is_none() || vector.getNumElements() > Type::kMaxLanes ||
          uint64_t{element.bits()} * vector.getNumElements() > kMaxValueBits)
        return {};
      return Type::Vector(element, vector.getNumElements());
    }
    default:
      return {};
  }
}

const std::vector<TypeMap::Leaf>* TypeMap::Leaves(llvm::Type& aggregate) {
  if (const auto known = leaves_.find(&aggregate); known != leaves_.end()) return &known->second;
  if (!CheckNesting(aggregate).ok() || !aggregate.isSized() || aggregate.isScalableTy())
    return nullptr;

  std::vector<Leaf> leaves;
  if (auto* structure = llvm::dyn_cast<llvm::StructType>(&aggregate)) {
    const llvm::StructLayout& offsets = *layout_.getStructLayout(structure);
    for (unsigned i = 0; i < structure->getNumElements(); ++i) {
      if (!AppendLeaves(*structure->getElementType(i), offsets.getElementOffset(i), leaves)) {
        return nullptr;
      }
    }
  } else {
    llvm::Type* element = aggregate.getArrayElementType();
    const uint64_t stride = layout_.getTypeAllocSize(element);
    for (uint64_t i = 0; stride != 0 && i < aggregate.getArrayNumElements(); ++i) {
      if (!AppendLeaves(*element, i * stride, leaves)) return nullptr;
    }
  }
  uint64_t bits = 0;
  for (const Leaf& leaf : leaves) bits += leaf.type.bits();
  if (bits > kMaxValueBits) return nullptr;
  return &(leaves_[&aggregate] = std::move(leaves));
}

bool TypeMap::AppendLeaves(llvm::Type& member, uint64_t offset, std::vector<Leaf>& leaves) {
  if (member.isAggregateType()) {
    const std::vector<Leaf>* inner = Leaves(member);
    if (inner == nullptr) return false;
    for (const Leaf& leaf : *inner) leaves.push_back({leaf.type, offset + leaf.offset});
  } else {
    leaves.push_back({Find(member), offset});
    if (leaves.back().type.is_none()) return false;
  }
  return leaves.size() <= kMaxLeaves;
}

size_t TypeMap::CountLeaves(llvm::Type& member) {
  if (!member.isAggregateType()) return 1;
  // Only a member without size, which Leaves passes over, can lack a list here.
  const std::vector<Leaf>* leaves = Leaves(member);
  return leaves != nullptr ? leaves->size() : 0;
}

size_t TypeMap::FirstLeaf(llvm::Type& aggregate, llvm::ArrayRef<unsigned> indices) {
  size_t first = 0;
  llvm::Type* type = &aggregate;
  for (const unsigned index : indices) {
    if (type->isArrayTy()) {
      type = type->getArrayElementType();
      first += index * CountLeaves(*type);
    } else {
      for (unsigned i = 0; i < index; ++i) first += CountLeaves(*type->getStructElementType(i));
      type = type->getStructElementType(index);
    }
  }
  return first;
}

}  // namespace chaindag::importer
