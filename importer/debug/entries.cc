// All but types, which are in types.cc.

#include "debug/entries.h"

#include "debug/formulas.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/Path.h"

namespace chaindag::importer {
namespace {

using enum llvm::dwarf::Attribute;
using enum llvm::dwarf::Tag;
using llvm::dyn_cast;

bool IsUnknownTo(uint8_t version, const llvm::DINode& node) {
  return version == 4 &&
         (node.getTag() == DW_TAG_atomic_type || node.getTag() == DW_TAG_immutable_type);
}

// The symbol of what this module defines. A mention of any other would make the linker look for it.
SymbolId DefinitionOf(const llvm::Value* value, SymbolTable& symbols) {
  const auto* global = dyn_cast<llvm::GlobalValue>(value);
  return global != nullptr && !global->isDeclarationForLinker() ? symbols.Find(*global)
                                                                : SymbolId();
}

}  // namespace

Entries::Entries(const llvm::Module& module, DebugInfo& info)
    : module_(module), info_(info), out_(info.entries) {
  if (module.debug_compile_units().empty() || !info.files.empty()) return;
  const llvm::DICompileUnit& unit = **module.debug_compile_units().begin();
  info.producer = unit.getProducer().str() + ", chaindag";
  info.main_file = unit.getFilename().str();
  info.directory = unit.getDirectory().str();
  if (!unit.getSourceLanguage().hasVersionedName())
    info.language = unit.getSourceLanguage().getName();
  info.version = module.getDwarfVersion() >= 5 ? 5 : 4;
}

SourceFileId Entries::FileOf(const llvm::DIFile* file) {
  SourceFileId& id = files_[file];
  if (id) return id;
  llvm::SmallString<128> path(file != nullptr ? file->getFilename() : "");
  if (path.empty()) {
    path = "<unknown>";
  } else if (file->getDirectory() != info_.directory) {
    llvm::sys::path::make_absolute(file->getDirectory(), path);
  }
  SourceFileId& same = paths_[std::string(path)];
  if (!same) same = info_.files.Add(std::string(path));
  return id = same;
}

DebugEntryId Entries::EntryOf(const llvm::Metadata* metadata) {
  const auto* node = llvm::dyn_cast_if_present<llvm::DINode>(metadata);
  if (node == nullptr || llvm::isa<llvm::DIFile, llvm::DICompileUnit>(node)) return {};
  if (const auto* qualified = dyn_cast<llvm::DIDerivedType>(node);
      qualified != nullptr && IsUnknownTo(info_.version, *node) &&
      qualified->getBaseType() != nullptr)
    node = qualified->getBaseType();
  DebugEntryId& entry = entries_[node];
  if (entry) return entry;
  const auto* local = dyn_cast<llvm::DILocalVariable>(node);
  entry =
      out_.Add(local != nullptr && local->isParameter() ? DW_TAG_formal_parameter : node->getTag());
  asked_.emplace_back(entry, node);
  return entry;
}

// ---- The whole ----

void Entries::Finish(SymbolTable& symbols) {
  if (module_.debug_compile_units().empty()) return;
  symbols_ = &symbols;
  AddUnits(symbols);
  // A class adopts its members, in their order, before any of them looks for a parent.
  for (size_t filled = 0, placed = 0; placed < asked_.size();) {
    for (; filled < asked_.size(); ++filled) Fill(asked_[filled].first, *asked_[filled].second);
    const auto [entry, node] = asked_[placed];
    const DebugEntryId parent = out_.ParentOf(entry) ? DebugEntryId() : ParentOf(*node);
    if (filled != asked_.size()) continue;
    if (parent) out_.SetParent(entry, parent);
    ++placed;
  }
}

void Entries::AddUnits(SymbolTable& symbols) {
  llvm::DenseMap<const llvm::DIGlobalVariableExpression*, SymbolId> homes;
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 2> attached;
  for (const llvm::GlobalVariable& variable : module_.globals()) {
    attached.clear();
    variable.getDebugInfo(attached);
    for (const auto* global : attached) homes[global] = DefinitionOf(&variable, symbols);
  }
  for (const llvm::DICompileUnit* unit : module_.debug_compile_units()) {
    if (!IsFullyDescribed(unit)) continue;
    llvm::DenseSet<const llvm::DIGlobalVariableExpression*> listed;
    for (const auto* global : unit->getGlobalVariables()) {
      if (listed.insert(global).second) AddGlobal(*global, homes.lookup(global));
    }
    for (const llvm::DINode* type : unit->getEnumTypes()) EntryOf(type);
    for (const llvm::DINode* type : unit->getRetainedTypes()) EntryOf(type);
    for (const llvm::DINode* import : unit->getImportedEntities()) EntryOf(import);
    for (const auto* global : listed) homes.erase(global);
  }
  // The optimiser splits a variable into parts, and does not list those.
  for (const llvm::GlobalVariable& variable : module_.globals()) {
    attached.clear();
    variable.getDebugInfo(attached);
    for (const auto* global : attached) {
      if (homes.contains(global) && entries_.contains(global->getVariable()))
        AddGlobal(*global, DefinitionOf(&variable, symbols));
    }
  }
}

void Entries::AddGlobal(const llvm::DIGlobalVariableExpression& global, SymbolId symbol) {
  const llvm::DIGlobalVariable& variable = *global.getVariable();
  DebugInfo::Global part = {.entry = EntryOf(&variable), .symbol = symbol};
  const FormulaWriter writer(module_.getDataLayout(), variable, *global.getExpression());
  if (!writer.ForGlobal(static_cast<bool>(symbol), part.formula)) part = {.entry = part.entry};
  info_.globals.push_back(std::move(part));
}

// What is declared in a lexical block goes in its function, since the block may be left out.
DebugEntryId Entries::ParentOf(const llvm::DINode& node) {
  const llvm::DIScope* scope = nullptr;
  if (const auto* subprogram = dyn_cast<llvm::DISubprogram>(&node)) {
    if (subprogram->getDeclaration() == nullptr) scope = subprogram->getScope();
  } else if (const auto* own = dyn_cast<llvm::DIScope>(&node)) {
    scope = own->getScope();
  } else if (const auto* variable = dyn_cast<llvm::DIVariable>(&node)) {
    const auto* global = dyn_cast<llvm::DIGlobalVariable>(variable);
    if (global == nullptr || global->getStaticDataMemberDeclaration() == nullptr ||
        !llvm::isa_and_present<llvm::DIType>(variable->getScope()))
      scope = variable->getScope();
  } else if (const auto* import = dyn_cast<llvm::DIImportedEntity>(&node)) {
    scope = import->getScope();
  }
  if (const auto* local = llvm::dyn_cast_if_present<llvm::DILocalScope>(scope))
    scope = local->getSubprogram();
  return EntryOf(scope);
}

void Entries::Adopt(DebugEntryId entry, const llvm::MDTuple* children) {
  if (children == nullptr) return;
  for (const llvm::Metadata* child : children->operands()) {
    const auto* node = llvm::dyn_cast_if_present<llvm::DINode>(child);
    if (node == nullptr) continue;
    // LLVM keeps one copy of those that are alike, where DWARF wants one in each parent.
    const bool is_shared =
        llvm::isa<llvm::DITemplateParameter, llvm::DISubrange, llvm::DIEnumerator>(node);
    if (is_shared) {
      asked_.emplace_back(out_.Add(node->getTag(), entry), node);
    } else if (const DebugEntryId own = EntryOf(node); own && !out_.ParentOf(own)) {
      out_.SetParent(own, entry);
    }
  }
}

// ---- One entry ----

void Entries::Fill(DebugEntryId entry, const llvm::DINode& node) {
  if (const auto* type = dyn_cast<llvm::DIType>(&node)) {
    FillType(entry, *type);
  } else if (const auto* local = dyn_cast<llvm::DILocalVariable>(&node)) {
    FillLocal(entry, *local);
  } else if (const auto* subprogram = dyn_cast<llvm::DISubprogram>(&node)) {
    FillSubprogram(entry, *subprogram);
  } else if (const auto* global = dyn_cast<llvm::DIGlobalVariable>(&node)) {
    FillGlobal(entry, *global);
  } else if (const auto* parameter = dyn_cast<llvm::DITemplateParameter>(&node)) {
    FillTemplateParameter(entry, *parameter);
  } else if (const auto* range = dyn_cast<llvm::DISubrange>(&node)) {
    FillSubrange(entry, *range);
  } else if (const auto* enumerator = dyn_cast<llvm::DIEnumerator>(&node)) {
    SetText(entry, DW_AT_name, enumerator->getName());
    SetNumber(entry, DW_AT_const_value, enumerator->getValue(), enumerator->isUnsigned());
  } else if (const auto* import = dyn_cast<llvm::DIImportedEntity>(&node)) {
    SetText(entry, DW_AT_name, import->getName());
    SetPlace(entry, import->getFile(), import->getLine());
    SetLink(entry, DW_AT_import, import->getEntity());
  } else if (const auto* scope = dyn_cast<llvm::DIScope>(&node)) {
    SetText(entry, DW_AT_name, scope->getName());
    const auto* space = dyn_cast<llvm::DINamespace>(scope);
    if (space != nullptr && space->getExportSymbols()) out_.SetFlag(entry, DW_AT_export_symbols);
  }
}

void Entries::FillLocal(DebugEntryId entry, const llvm::DILocalVariable& variable) {
  SetText(entry, DW_AT_name, variable.getName());
  SetPlace(entry, variable.getFile(), variable.getLine());
  SetLink(entry, DW_AT_type, variable.getType());
  if (variable.isArtificial()) out_.SetFlag(entry, DW_AT_artificial);
  if (variable.getAlignInBytes() != 0)
    out_.SetUnsigned(entry, DW_AT_alignment, variable.getAlignInBytes());
  if (variable.isObjectPointer() && variable.getArg() == 1)
    out_.SetEntry(EntryOf(variable.getScope()->getSubprogram()), DW_AT_object_pointer, entry);
}

void Entries::FillGlobal(DebugEntryId entry, const llvm::DIGlobalVariable& variable) {
  const llvm::DIDerivedType* member = variable.getStaticDataMemberDeclaration();
  SetLink(entry, DW_AT_specification, member);
  if (member == nullptr) {
    SetText(entry, DW_AT_name, variable.getName());
    SetPlace(entry, variable.getFile(), variable.getLine());
    if (!variable.isLocalToUnit()) out_.SetFlag(entry, DW_AT_external);
  }
  if (member == nullptr || member->getBaseType() != variable.getType())
    SetLink(entry, DW_AT_type, variable.getType());
  if (!variable.isDefinition()) out_.SetFlag(entry, DW_AT_declaration);
  if (variable.getAlignInBytes() != 0)
    out_.SetUnsigned(entry, DW_AT_alignment, variable.getAlignInBytes());
  SetText(entry, DW_AT_linkage_name, variable.getLinkageName());
  Adopt(entry, variable.getTemplateParams());
}

// The definition of a member says only what its declaration does not.
void Entries::FillSubprogram(DebugEntryId entry, const llvm::DISubprogram& subprogram) {
  const auto result_of = [](const llvm::DISubprogram& function) -> const llvm::DIType* {
    const llvm::DISubroutineType* type = function.getType();
    return type != nullptr && type->getTypeArray().size() != 0 ? type->getTypeArray()[0] : nullptr;
  };
  const llvm::DISubprogram* declaration = subprogram.getDeclaration();
  const bool is_alone = declaration == nullptr;
  SetLink(entry, DW_AT_specification, declaration);
  // All the variants of a constructor share a declaration, whose name is that of none of them.
  if (is_alone || declaration->getLinkageName() != subprogram.getLinkageName())
    SetText(entry, DW_AT_linkage_name, subprogram.getLinkageName());
  if (is_alone || result_of(*declaration) != result_of(subprogram))
    SetLink(entry, DW_AT_type, result_of(subprogram));
  SetPlace(entry, subprogram.getFile(), subprogram.getLine());
  Adopt(entry, subprogram.getTemplateParams().get());
  if (is_alone) FillSignature(entry, subprogram);

  const llvm::DISubroutineType* type = subprogram.getType();
  if (type == nullptr) return;
  const auto types = type->getTypeArray();
  if (!subprogram.isDefinition()) return AddParameters(entry, *type);
  if (types.size() > 1 && types[types.size() - 1] == nullptr)
    out_.Add(DW_TAG_unspecified_parameters, entry);
  for (const llvm::Metadata* kept : subprogram.getRetainedNodes()) {
    if (llvm::isa_and_present<llvm::DIImportedEntity, llvm::DIType>(kept)) EntryOf(kept);
  }
}

void Entries::FillSignature(DebugEntryId entry, const llvm::DISubprogram& subprogram) {
  SetText(entry, DW_AT_name, subprogram.getName());
  SetFlags(entry, subprogram.getFlags());
  if (!subprogram.isDefinition()) out_.SetFlag(entry, DW_AT_declaration);
  if (!subprogram.isLocalToUnit()) out_.SetFlag(entry, DW_AT_external);
  if (subprogram.isMainSubprogram()) out_.SetFlag(entry, DW_AT_main_subprogram);
  if (subprogram.isDeleted()) out_.SetFlag(entry, DW_AT_deleted);
  const llvm::DISubroutineType* type = subprogram.getType();
  if (type != nullptr && type->getCC() > llvm::dwarf::DW_CC_normal)
    out_.SetUnsigned(entry, DW_AT_calling_convention, type->getCC());
  if (subprogram.getVirtuality() == 0) return;
  out_.SetUnsigned(entry, DW_AT_virtuality, subprogram.getVirtuality());
  SetLink(entry, DW_AT_containing_type, subprogram.getContainingType());
  if (subprogram.getVirtualIndex() == UINT_MAX) return;
  std::string slot;
  DwarfExpression(slot).Op(llvm::dwarf::DW_OP_constu).Unsigned(subprogram.getVirtualIndex());
  out_.SetExpression(entry, DW_AT_vtable_elem_location, slot);
}

void Entries::FillTemplateParameter(DebugEntryId entry,
                                    const llvm::DITemplateParameter& parameter) {
  SetText(entry, DW_AT_name, parameter.getName());
  SetLink(entry, DW_AT_type, parameter.getType());
  if (parameter.isDefault()) out_.SetFlag(entry, DW_AT_default_value);
  const auto* with_value = dyn_cast<llvm::DITemplateValueParameter>(&parameter);
  const llvm::Metadata* value = with_value != nullptr ? with_value->getValue() : nullptr;
  if (value == nullptr) return;
  if (const auto* name = dyn_cast<llvm::MDString>(value))
    return SetText(entry, DW_AT_GNU_template_name, name->getString());
  if (const auto* pack = dyn_cast<llvm::MDTuple>(value)) {
    if (!pack->isDistinct()) Adopt(entry, pack);
    return;
  }
  const auto* constant = dyn_cast<llvm::ConstantAsMetadata>(value);
  if (constant == nullptr) return;
  SetConstant(entry, DW_AT_const_value, constant->getValue(), parameter.getType());
  if (const SymbolId symbol = DefinitionOf(constant->getValue(), *symbols_))
    info_.globals.push_back({entry, symbol, {.gives = DebugFormula::Gives::kValue}});
}

}  // namespace chaindag::importer
