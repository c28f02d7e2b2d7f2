#include "dwarf/code_entries.h"

#include "absl/container/flat_hash_map.h"
#include "chaindag/emit/dwarf_expression.h"
#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag::dwarf {
namespace {

using enum llvm::dwarf::Attribute;
using enum llvm::dwarf::Tag;
using Local = FunctionCode::Local;

// DWARF 5 adopted GNU's call sites, under other numbers.
struct CallWords {
  uint16_t site, parameter, after, callee, is_tail_call, value, all_calls, all_tail_calls;
};
constexpr CallWords kGnuCalls = {DW_TAG_GNU_call_site,
                                 DW_TAG_GNU_call_site_parameter,
                                 DW_AT_low_pc,
                                 DW_AT_abstract_origin,
                                 DW_AT_GNU_tail_call,
                                 DW_AT_GNU_call_site_value,
                                 DW_AT_GNU_all_call_sites,
                                 DW_AT_GNU_all_tail_call_sites};
constexpr CallWords kStandardCalls = {DW_TAG_call_site,     DW_TAG_call_site_parameter,
                                      DW_AT_call_return_pc, DW_AT_call_origin,
                                      DW_AT_call_tail_call, DW_AT_call_value,
                                      DW_AT_call_all_calls, DW_AT_call_all_tail_calls};

class CodeEntries {
 public:
  CodeEntries(const Module& module, Unit& unit)
      : module_(module),
        info_(module.debug_info),
        unit_(unit),
        words_(unit.format().version == 4 ? kGnuCalls : kStandardCalls),
        subprograms_(info_.subprograms.size()),
        states_(info_.entries.size()) {}

  void Add(absl::Span<const FunctionCode> functions) {
    for (const DebugInfo::Global& global : info_.globals) states_[global.entry].is_global = true;
    for (const FunctionCode& function : functions) CountCopies(function);
    for (const FunctionCode& function : functions) AddScopes(function);
    for (const FunctionCode& function : functions) AddCalls(function);
    OmitEmptyBlocks();
  }

 private:
  struct Subprogram {
    DebugEntryId entry;
    uint32_t bodies = 0;
    bool is_inlined = false;
  };
  // Of one of the front end's entries.
  struct State {
    const Local* local = nullptr;  // In the scope in hand.
    bool is_global = false;
    bool is_concrete = false;  // It is a function or a block that has been given its addresses.
  };

  // A function that the front end has not described returns what is unknown, which is not void.
  DebugEntryId EntryOf(SubprogramId id) {
    const DebugInfo::Subprogram& given = info_.subprograms[id];
    DebugEntryId& entry = subprograms_[id].entry;
    if (entry || given.entry) return entry = entry ? entry : given.entry;
    if (!unknown_type_) unknown_type_ = unit_.Add(DW_TAG_unspecified_type);
    entry = unit_.Add(DW_TAG_subprogram);
    unit_.SetString(entry, DW_AT_name, given.name);
    unit_.SetPlace(entry, given.file, given.line);
    unit_.SetEntry(entry, DW_AT_type, unknown_type_);
    return entry;
  }

  void CountCopies(const FunctionCode& function) {
    ++subprograms_[function.scopes.front().subprogram].bodies;
    for (const ScopeId id : function.scopes.ids()) {
      const Scope& scope = function.scopes[id];
      if (scope.inlined_at && function.extents[id] &&
          !std::exchange(subprograms_[scope.subprogram].is_inlined, true))
        unit_.SetUnsigned(EntryOf(scope.subprogram), DW_AT_inline, llvm::dwarf::DW_INL_inlined);
    }
  }

  void Locate(DebugEntryId entry, const Local& local) {
    local.list ? unit_.SetList(entry, DW_AT_location, local.list)
               : unit_.SetExpression(entry, DW_AT_location, local.location);
  }

  // With an entry for every local, so that parameters keep their order.
  DebugEntryId AddCopy(const Scope& scope, DebugEntryId origin, DebugEntryId parent,
                       absl::Span<const Local> locals) {
    const bool is_call = scope.inlined_at && !scope.block;
    const DebugEntryId copy =
        unit_.Add(is_call ? +DW_TAG_inlined_subroutine : unit_.TagOf(origin), parent);
    unit_.SetEntry(copy, DW_AT_abstract_origin, origin);
    if (is_call) {
      const DebugInfo::Position& call = info_.positions[scope.inlined_at];
      unit_.SetUnsigned(copy, DW_AT_call_file, call.file.index() + 1);
      unit_.SetUnsigned(copy, DW_AT_call_line, call.line);
      unit_.SetUnsigned(copy, DW_AT_call_column, call.column);
    }
    for (const Local& local : locals) states_[local.entry].local = &local;
    for (DebugEntryId child = unit_.FirstChildOf(origin); info_.entries.Contains(child);
         child = unit_.NextAfter(child)) {
      const uint16_t tag = unit_.TagOf(child);
      if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) || states_[child].is_global)
        continue;
      const DebugEntryId variable = unit_.Add(tag, copy);
      unit_.SetEntry(variable, DW_AT_abstract_origin, child);
      if (states_[child].local != nullptr) Locate(variable, *states_[child].local);
    }
    for (const Local& local : locals) states_[local.entry].local = nullptr;
    return copy;
  }

  DebugEntryId AddScope(const Scope& scope, DebugEntryId parent, absl::Span<const Local> locals) {
    const DebugEntryId origin = scope.block ? scope.block : EntryOf(scope.subprogram);
    const Subprogram& subprogram = subprograms_[scope.subprogram];
    if (subprogram.is_inlined || subprogram.bodies != 1)
      return AddCopy(scope, origin, parent, locals);
    if (info_.entries.Contains(origin)) states_[origin].is_concrete = true;
    for (const Local& local : locals) Locate(local.entry, local);
    return origin;
  }

  void AddScopes(const FunctionCode& function) {
    IdVector<ScopeId, DebugEntryId> entries(function.scopes.size());
    absl::Span<const Local> rest = function.locals;
    for (const ScopeId id : function.scopes.ids()) {
      size_t count = 0;
      while (count < rest.size() && rest[count].scope == id) ++count;
      const Scope& scope = function.scopes[id];
      if (function.extents[id]) {
        entries[id] = AddScope(scope, scope.parent ? entries[scope.parent] : DebugEntryId(),
                               rest.first(count));
        unit_.SetExtent(entries[id], function.extents[id]);
      }
      rest.remove_prefix(count);
    }
    const DebugEntryId entry = functions_[function.symbol] = entries.front();
    if (!info_.subprograms[function.scopes.front().subprogram].entry &&
        !module_[function.symbol].is_internal())
      unit_.SetFlag(entry, DW_AT_external);
    if (function.has_frame_base) {
      std::string base;
      DwarfExpression(base).Op(llvm::dwarf::DW_OP_call_frame_cfa);
      unit_.SetExpression(entry, DW_AT_frame_base, base);
    }
    unit_.SetFlag(entry, function.lists_all_calls ? words_.all_calls : words_.all_tail_calls);
  }

  DebugEntryId EntryOf(SymbolId function) {
    DebugEntryId& entry = functions_[function];
    if (entry) return entry;
    entry = unit_.Add(DW_TAG_subprogram);
    unit_.SetString(entry, DW_AT_name, module_[function].name);
    unit_.SetFlag(entry, DW_AT_declaration);
    unit_.SetFlag(entry, DW_AT_external);
    return entry;
  }

  void AddCalls(const FunctionCode& function) {
    const DebugEntryId caller = EntryOf(function.symbol);
    for (const FunctionCode::CallSite& call : function.calls) {
      const DebugEntryId site = unit_.Add(words_.site, caller);
      unit_.SetAddress(site, words_.after, call.after);
      if (call.is_tail_call) unit_.SetFlag(site, words_.is_tail_call);
      if (call.callee) unit_.SetEntry(site, words_.callee, EntryOf(call.callee));
      for (const auto& [reg, value] : call.arguments) {
        const DebugEntryId parameter = unit_.Add(words_.parameter, site);
        std::string location;
        DwarfExpression(location).InRegister(reg);
        unit_.SetExpression(parameter, DW_AT_location, location);
        unit_.SetExpression(parameter, words_.value, value);
      }
    }
  }

  // A debugger would take the locals of a block without addresses for those of the scope around it.
  void OmitEmptyBlocks() {
    for (const DebugEntryId entry : states_.ids()) {
      const DebugEntryId parent = info_.entries.ParentOf(entry);
      if (unit_.TagOf(entry) == DW_TAG_lexical_block && parent && states_[parent].is_concrete &&
          !states_[entry].is_concrete)
        unit_.Omit(entry);
    }
  }

  const Module& module_;
  const DebugInfo& info_;
  Unit& unit_;
  const CallWords& words_;
  IdVector<SubprogramId, Subprogram> subprograms_;
  IdVector<DebugEntryId, State> states_;
  absl::flat_hash_map<SymbolId, DebugEntryId> functions_;
  DebugEntryId unknown_type_;
};

}  // namespace

void AddCodeEntries(const Module& module, absl::Span<const FunctionCode> functions, Unit& unit) {
  CodeEntries(module, unit).Add(functions);
}

}  // namespace chaindag::dwarf
