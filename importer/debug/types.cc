// The entries of types.

#include <string>

#include "debug/entries.h"
#include "debug/formulas.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"

namespace chaindag::importer {
namespace {

using enum llvm::dwarf::Attribute;
using enum llvm::dwarf::LocationAtom;
using enum llvm::dwarf::Tag;
using llvm::DINode;
using llvm::dyn_cast;

// Metadata may be a cycle of names for one another.
constexpr int kMaxAliases = 100;

bool IsSigned(const llvm::DIType* type) {
  for (int aliases = 0; type != nullptr && aliases < kMaxAliases; ++aliases) {
    if (const auto* basic = dyn_cast<llvm::DIBasicType>(type))
      return basic->getSignedness() == llvm::DIBasicType::Signedness::Signed;
    const auto* derived = dyn_cast<llvm::DIDerivedType>(type);
    const auto* composite = dyn_cast<llvm::DICompositeType>(type);
    if (type->getTag() == DW_TAG_pointer_type) return false;
    type = derived != nullptr     ? derived->getBaseType()
           : composite != nullptr ? composite->getBaseType()
                                  : nullptr;
  }
  return false;
}

}  // namespace

void Entries::SetFlags(DebugEntryId entry, DINode::DIFlags flags) {
  static constexpr std::pair<DINode::DIFlags, uint16_t> kFlags[] = {
      {DINode::FlagArtificial, DW_AT_artificial},
      {DINode::FlagExplicit, DW_AT_explicit},
      {DINode::FlagLValueReference, DW_AT_reference},
      {DINode::FlagRValueReference, DW_AT_rvalue_reference},
      {DINode::FlagNoReturn, DW_AT_noreturn},
      {DINode::FlagVector, DW_AT_GNU_vector},
      {DINode::FlagEnumClass, DW_AT_enum_class},
      {DINode::FlagExportSymbols, DW_AT_export_symbols}};
  const auto has = [&](DINode::DIFlags flag) { return (flags & flag) != DINode::FlagZero; };
  if (flags == DINode::FlagZero) return;
  for (const auto& [flag, attribute] : kFlags) {
    if (has(flag)) out_.SetFlag(entry, attribute);
  }
  if (has(DINode::FlagPrototyped) &&
      llvm::dwarf::isC(static_cast<llvm::dwarf::SourceLanguage>(info_.language)))
    out_.SetFlag(entry, DW_AT_prototyped);
  if (has(DINode::FlagAccessibility)) {
    const DINode::DIFlags access = flags & DINode::FlagAccessibility;
    out_.SetUnsigned(entry, DW_AT_accessibility,
                     access == DINode::FlagPublic      ? llvm::dwarf::DW_ACCESS_public
                     : access == DINode::FlagProtected ? llvm::dwarf::DW_ACCESS_protected
                                                       : llvm::dwarf::DW_ACCESS_private);
  }
  if (has(DINode::FlagTypePassByValue | DINode::FlagTypePassByReference)) {
    out_.SetUnsigned(entry, DW_AT_calling_convention,
                     has(DINode::FlagTypePassByValue) ? llvm::dwarf::DW_CC_pass_by_value
                                                      : llvm::dwarf::DW_CC_pass_by_reference);
  }
  if (has(DINode::FlagBigEndian | DINode::FlagLittleEndian)) {
    out_.SetUnsigned(
        entry, DW_AT_endianity,
        has(DINode::FlagBigEndian) ? llvm::dwarf::DW_END_big : llvm::dwarf::DW_END_little);
  }
}

void Entries::SetNumber(DebugEntryId entry, uint16_t attribute, const llvm::APInt& value,
                        bool is_unsigned) {
  if (is_unsigned && value.isIntN(64))
    return out_.SetUnsigned(entry, attribute, value.getZExtValue());
  if (!is_unsigned && value.isSignedIntN(64))
    return out_.SetSigned(entry, attribute, value.getSExtValue());
  out_.SetBytes(entry, attribute,
                BytesOf(value, (value.getBitWidth() + 7) / 8, module_.getDataLayout()));
}

void Entries::SetConstant(DebugEntryId entry, uint16_t attribute, const llvm::Constant* value,
                          const llvm::DIType* type) {
  if (value == nullptr) return;
  if (const auto* integer = dyn_cast<llvm::ConstantInt>(value)) {
    SetNumber(entry, attribute, integer->getValue(), !IsSigned(type));
  } else if (const auto* real = dyn_cast<llvm::ConstantFP>(value)) {
    const llvm::DataLayout& layout = module_.getDataLayout();
    out_.SetBytes(entry, attribute,
                  BytesOf(real->getValue().bitcastToAPInt(),
                          layout.getTypeAllocSize(real->getType()), layout));
  }
}

void Entries::FillType(DebugEntryId entry, const llvm::DIType& type) {
  SetText(entry, DW_AT_name, type.getName());
  SetFlags(entry, type.getFlags());
  if (!type.isForwardDecl()) SetPlace(entry, type.getFile(), type.getLine());
  if (type.getAlignInBytes() != 0) out_.SetUnsigned(entry, DW_AT_alignment, type.getAlignInBytes());
  if (const auto* derived = dyn_cast<llvm::DIDerivedType>(&type)) {
    FillDerived(entry, *derived);
  } else if (const auto* composite = dyn_cast<llvm::DICompositeType>(&type)) {
    FillComposite(entry, *composite);
  } else if (const auto* function = dyn_cast<llvm::DISubroutineType>(&type)) {
    if (function->getTypeArray().size() != 0)
      SetLink(entry, DW_AT_type, function->getTypeArray()[0]);
    AddParameters(entry, *function);
    // In C, the type of `f()` lists one parameter, which is null.
    const auto types = function->getTypeArray();
    if (llvm::dwarf::isC(static_cast<llvm::dwarf::SourceLanguage>(info_.language)) &&
        !(types.size() == 2 && types[1] == nullptr) &&
        (type.getFlags() & DINode::FlagPrototyped) == 0)
      out_.SetFlag(entry, DW_AT_prototyped);
    if (function->getCC() > llvm::dwarf::DW_CC_normal)
      out_.SetUnsigned(entry, DW_AT_calling_convention, function->getCC());
  } else if (type.getTag() != DW_TAG_unspecified_type) {
    out_.SetUnsigned(entry, DW_AT_byte_size, (type.getSizeInBits() + 7) / 8);
    const auto* basic = dyn_cast<llvm::DIBasicType>(&type);
    if (basic == nullptr) return;
    out_.SetUnsigned(entry, DW_AT_encoding, basic->getEncoding());
    if (basic->getDataSizeInBits() != 0)
      out_.SetUnsigned(entry, DW_AT_bit_size, basic->getDataSizeInBits());
  }
}

void Entries::AddParameters(DebugEntryId entry, const llvm::DISubroutineType& type) {
  const auto types = type.getTypeArray();
  for (unsigned i = 1; i < types.size(); ++i) {
    const llvm::DIType* own = types[i];
    const DebugEntryId parameter =
        out_.Add(own != nullptr ? DW_TAG_formal_parameter : DW_TAG_unspecified_parameters, entry);
    SetLink(parameter, DW_AT_type, own);
    if (own != nullptr && own->isArtificial()) out_.SetFlag(parameter, DW_AT_artificial);
    if (i == 1 && own != nullptr && own->isObjectPointer() &&
        out_.TagOf(entry) == DW_TAG_subprogram)
      out_.SetEntry(entry, DW_AT_object_pointer, parameter);
  }
}

void Entries::FillDerived(DebugEntryId entry, const llvm::DIDerivedType& type) {
  const unsigned tag = type.getTag();
  SetLink(entry, tag == DW_TAG_friend ? DW_AT_friend : DW_AT_type, type.getBaseType());
  if (tag == DW_TAG_ptr_to_member_type) SetLink(entry, DW_AT_containing_type, type.getClassType());
  if (tag == DW_TAG_template_alias) Adopt(entry, type.getTemplateParams().get());
  if (type.isStaticMember()) {
    out_.SetFlag(entry, DW_AT_external);
    out_.SetFlag(entry, DW_AT_declaration);
    SetConstant(entry, DW_AT_const_value, type.getConstant(), type.getBaseType());
  } else if (tag == DW_TAG_member || tag == DW_TAG_inheritance) {
    FillMember(entry, type);
  }
}

void Entries::FillMember(DebugEntryId entry, const llvm::DIDerivedType& member) {
  if (member.isVirtual()) {
    // The object's virtual table has the distance to a virtual base, so many bytes before its
    // start.
    std::string path;
    DwarfExpression out(path);
    out.Op(DW_OP_dup).Op(DW_OP_deref).Op(DW_OP_constu).Unsigned(member.getOffsetInBits());
    out.Op(DW_OP_minus).Op(DW_OP_deref).Op(DW_OP_plus);
    out_.SetExpression(entry, DW_AT_data_member_location, path);
    out_.SetUnsigned(entry, DW_AT_virtuality, llvm::dwarf::DW_VIRTUALITY_virtual);
  } else if (member.isBitField()) {
    out_.SetUnsigned(entry, DW_AT_bit_size, member.getSizeInBits());
    out_.SetUnsigned(entry, DW_AT_data_bit_offset, member.getOffsetInBits());
  } else {
    out_.SetUnsigned(entry, DW_AT_data_member_location, member.getOffsetInBits() / 8);
  }
}

void Entries::FillComposite(DebugEntryId entry, const llvm::DICompositeType& type) {
  const unsigned tag = type.getTag();
  if (tag == DW_TAG_variant_part) return FillVariants(entry, type);
  SetLink(entry, DW_AT_type, type.getBaseType());
  SetLink(entry, DW_AT_containing_type, type.getVTableHolder());
  if (type.isForwardDecl()) out_.SetFlag(entry, DW_AT_declaration);
  const bool has_size =
      tag == DW_TAG_array_type
          ? type.isVector()
          : !type.isForwardDecl() || (tag == DW_TAG_enumeration_type && type.getSizeInBits() != 0);
  if (has_size) out_.SetUnsigned(entry, DW_AT_byte_size, type.getSizeInBits() / 8);
  Adopt(entry, type.getTemplateParams().get());
  Adopt(entry, type.getElements().get());
}

// As in a Rust enum: one member says which of the others is there.
void Entries::FillVariants(DebugEntryId entry, const llvm::DICompositeType& part) {
  const auto adopt = [&](DebugEntryId parent, const llvm::DINode* child) {
    const DebugEntryId own = EntryOf(child);
    if (own && !out_.ParentOf(own)) out_.SetParent(own, parent);
  };
  const llvm::DIDerivedType* tag = part.getDiscriminator();
  adopt(entry, tag);
  SetLink(entry, DW_AT_discr, tag);
  for (const DINode* element : part.getElements()) {
    const auto* member = llvm::dyn_cast_if_present<llvm::DIDerivedType>(element);
    if (member == nullptr || member->getTag() != DW_TAG_member || member->isStaticMember())
      continue;
    const DebugEntryId variant = out_.Add(DW_TAG_variant, entry);
    if (tag != nullptr)
      SetConstant(variant, DW_AT_discr_value, member->getDiscriminantValue(), tag->getBaseType());
    adopt(variant, member);
  }
}

void Entries::FillSubrange(DebugEntryId entry, const llvm::DISubrange& range) {
  if (!index_type_) {
    index_type_ = out_.Add(DW_TAG_base_type);
    out_.SetString(index_type_, DW_AT_name, "__ARRAY_SIZE_TYPE__");
    out_.SetUnsigned(index_type_, DW_AT_byte_size, sizeof(uint64_t));
    out_.SetUnsigned(index_type_, DW_AT_encoding, llvm::dwarf::DW_ATE_unsigned);
  }
  out_.SetEntry(entry, DW_AT_type, index_type_);
  const std::pair<uint16_t, llvm::DISubrange::BoundType> bounds[] = {
      {DW_AT_lower_bound, range.getLowerBound()},
      {DW_AT_upper_bound, range.getUpperBound()},
      {DW_AT_count, range.getCount()}};
  for (const auto& [attribute, bound] : bounds) {
    SetLink(entry, attribute, llvm::dyn_cast_if_present<llvm::DIVariable*>(bound));
    const auto* number = llvm::dyn_cast_if_present<llvm::ConstantInt*>(bound);
    // A count of -1 is that of `a[]`.
    if (number != nullptr && !(attribute == DW_AT_count && number->isMinusOne()))
      SetNumber(entry, attribute, number->getValue(), /*is_unsigned=*/attribute == DW_AT_count);
  }
}

}  // namespace chaindag::importer
