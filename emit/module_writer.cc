#include "chaindag/emit/module_writer.h"

#include <algorithm>
#include <bit>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "chaindag/dag/status.h"
#include "dwarf/debug_writer.h"
#include "sections.h"

namespace chaindag {
namespace {

absl::Status BadSymbol(const Module& module, SymbolId id, absl::string_view cause) {
  return absl::InvalidArgumentError(
      absl::StrCat("@", absl::Utf8SafeCEscape(module.DisplayName(id)), " ", cause));
}

}  // namespace

ModuleWriter::ModuleWriter(const Target& target, const AsmSyntax& syntax, const Module& module,
                           Streamer& out, Options options)
    : target_(target),
      syntax_(syntax),
      module_(module),
      options_(options),
      out_(out),
      sections_(std::make_unique<SectionSwitcher>(out)),
      debug_(std::make_unique<DebugWriter>(target, syntax, module, out)),
      current_cpu_(&syntax) {
  syntax.BeginFile(out_.Text());
}

ModuleWriter::~ModuleWriter() = default;

void ModuleWriter::Enter(const Section& section) { status_.Update(sections_->Enter(section)); }

absl::string_view ModuleWriter::SectionOfSpace(uint8_t space) const {
  const AddressSpaceDesc* desc = target_.FindSpace(space);
  return desc != nullptr ? desc->section : "";
}

FrameTables ModuleWriter::TablesFor(std::optional<bool> unwind_tables, bool has_debug_info) {
  const bool by_cfi = syntax_.HasUnwindTables();
  const bool unwinds = unwind_tables.value_or(by_cfi);
  has_unwind_tables_ |= unwinds && by_cfi;
  FrameTables tables = {.call_frame_information = syntax_.HasCallFrameInformation() &&
                                                  ((unwinds && by_cfi) || has_debug_info)};
  tables.is_for_debugger = tables.call_frame_information && !(unwinds && by_cfi);
  // An entry covers all the code up to the next one, so from the first on each function has one.
  has_unwind_entries_ |= unwinds && !by_cfi;
  if (has_unwind_entries_)
    tables.entry = unwinds ? FrameTables::Entry::kUnwinds : FrameTables::Entry::kCannotUnwind;
  return tables;
}

void ModuleWriter::NoteMissingUnwindEntry() {
  // An empty line holds the place, which in an object may have no other text around it.
  if (!syntax_.HasUnwindTables()) missing_entries_.push_back((out_.Text() << '\n').size());
}

void ModuleWriter::AddMissingUnwindEntries() {
  AsmText entry(target_, module_);
  if (has_unwind_entries_) {
    syntax_.OpenUnwindEntry(entry, /*can_unwind=*/false);
    syntax_.CloseUnwindEntry(entry);
  }
  std::string& whole = out_.Text().text();
  std::string text;
  size_t copied = 0;
  for (const size_t place : missing_entries_) {
    text.append(whole, copied, place - 1 - copied).append(entry.text());
    copied = place;
  }
  whole.replace(0, copied, text);
}

void ModuleWriter::SwitchCpu(const Target& target, const AsmSyntax& syntax) {
  out_.SetCpu(target, syntax);
  if (std::exchange(current_cpu_, &syntax) != &syntax) syntax.SwitchCpu(out_.Text());
}

SymbolId ModuleWriter::FirstOfName(SymbolId symbol) const {
  const Symbol& own = module_[symbol];
  const bool is_named = !own.name.empty() && own.linkage != Symbol::Linkage::kPrivate;
  return is_named ? module_.Find(own.name) : symbol;
}

void ModuleWriter::DefineLabel(SymbolId label) {
  if (is_defined_.size() <= label.index()) is_defined_.resize(label.index() + 1);
  is_defined_[label] = true;
  out_.Define(label);
}

absl::Status ModuleWriter::Define(SymbolId symbol) {
  if (is_defined_.size() <= symbol.index()) is_defined_.resize(symbol.index() + 1);
  const bool may_share_name = module_[symbol].linkage != Symbol::Linkage::kPrivate;
  if (is_defined_[symbol] || (may_share_name && !defined_names_.insert(FirstOfName(symbol)).second))
    return BadSymbol(module_, symbol, "is defined twice");
  is_defined_[symbol] = true;
  out_.Declare(symbol, /*is_defined=*/true);
  return absl::OkStatus();
}

absl::Status ModuleWriter::BeginFunction(SymbolId function, uint32_t align,
                                         absl::string_view prefix) {
  const Symbol& symbol = module_[function];
  Enter(CodeSection(module_, function, options_.function_sections, syntax_.CodeSectionFlags()));
  CHAINDAG_RETURN_IF_ERROR(Define(function));
  // Code reads a prefix in words.
  align = std::max({align, symbol.align, prefix.empty() ? 1U : 4U});
  out_.Align(align);
  if (!prefix.empty()) {
    if (const uint64_t padding = -prefix.size() % align; padding != 0) out_.Zeros(padding);
    out_.Bytes(prefix);
  }
  out_.Define(function);
  return absl::OkStatus();
}

void ModuleWriter::EnterTableSection(SymbolId function) {
  const absl::string_view own = syntax_.JumpTableSection();
  const absl::string_view home = own.empty() ? SectionOfSpace(target_.jump_table_space()) : own;
  Enter(TableSection(module_, function, home, options_.function_sections));
}

void ModuleWriter::EnterExceptionSection(SymbolId function) {
  Enter(TableSection(module_, function, ".gcc_except_table", options_.function_sections));
}

// All compilers give the pointer to a personality function one name, so a program keeps one copy.
SymbolId ModuleWriter::PointerTo(SymbolId target, Module& module) {
  SymbolId& known = pointers_[target];
  if (known) return known;
  const uint32_t size = target_.pointer_type().bytes();
  Symbol pointer = {.linkage = Symbol::Linkage::kPrivate, .align = size, .size = size};
  const std::string name = "DW.ref." + module[target].name;
  if (module[target].kind == Symbol::Kind::kFunction && !module[target].is_internal() &&
      !module.Find(name)) {
    pointer.name = pointer.comdat = name;
    pointer.linkage = Symbol::Linkage::kWeak;
    pointer.visibility = Symbol::Visibility::kHidden;
  }
  pointer.is_constant = options_.position_independent;  // Otherwise the loader may write it.
  return known = module.Add(std::move(pointer));
}

absl::Status ModuleWriter::WriteRelocation(const Initializer::Relocation& relocation) {
  const auto is_code = [&](SymbolId id) { return id && module_[id].kind != Symbol::Kind::kData; };
  Reference reference = {
      .size = relocation.size, .plus = relocation.plus, .addend = relocation.addend};
  if (relocation.minus) reference.minus = relocation.minus;
  if (syntax_.CodeWordSize() != 1 && (is_code(relocation.plus) || is_code(relocation.minus))) {
    if (relocation.minus ? is_code(relocation.plus) != is_code(relocation.minus)
                         : relocation.size != target_.pointer_type().bytes()) {
      return absl::UnimplementedError("unsupported: no relocation can express this use of code");
    }
    reference.counts_words = true;
  } else if (relocation.may_use_plt && relocation.minus &&
             !module_[relocation.plus].binds_locally()) {
    // The distance to a function that another library may supply is not known until it is loaded.
    reference.uses_plt = !syntax_.PltSuffix().empty();
    if (!reference.uses_plt && options_.position_independent)
      return BadSymbol(module_, relocation.plus, "has no PLT entry that data can refer to");
  }
  out_.Refer(reference);
  return absl::OkStatus();
}

absl::Status ModuleWriter::WriteData(const Symbol& symbol, const Initializer& initializer) {
  uint64_t written = 0;
  const auto skip_to = [&](uint64_t offset) {
    if (offset > written) out_.Zeros(offset - written);
    return std::exchange(written, offset) <= offset;
  };
  auto chunk = initializer.chunks.begin();
  auto relocation = initializer.relocations.begin();
  bool is_valid = true;
  while (is_valid &&
         (chunk != initializer.chunks.end() || relocation != initializer.relocations.end())) {
    if (relocation == initializer.relocations.end() ||
        (chunk != initializer.chunks.end() && chunk->offset < relocation->offset)) {
      is_valid = skip_to(chunk->offset);
      const absl::string_view bytes = (chunk++)->bytes;
      out_.Bytes(bytes);
      written += bytes.size();
      continue;
    }
    is_valid = skip_to(relocation->offset) && std::has_single_bit(relocation->size) &&
               relocation->size <= 8;
    if (!is_valid) break;
    CHAINDAG_RETURN_IF_ERROR(WriteRelocation(*relocation));
    written += (relocation++)->size;
  }
  // An empty object gets an address of its own, except in a named section: there it marks a place
  // in a table, which padding would break.
  const uint64_t least_size = symbol.section.empty() ? 1 : 0;
  if (is_valid && skip_to(std::max<uint64_t>(symbol.size, least_size))) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "its initializer overlaps itself, overruns it, or has an address of an odd size");
}

absl::Status ModuleWriter::DefineGlobal(SymbolId global, const Initializer& initializer,
                                        const LinkerRules& rules) {
  if (!rules.kept_with) return WriteGlobal(global, initializer, rules);
  followers_.push_back({global, initializer, rules});
  return absl::OkStatus();
}

// One follower may name another, so each round writes those whose leaders are not still waiting.
absl::Status ModuleWriter::WriteFollowers() {
  absl::flat_hash_set<SymbolId> waiting;
  for (const Follower& follower : followers_) waiting.insert(follower.global);
  while (!followers_.empty()) {
    std::vector<Follower> rest;
    for (Follower& follower : followers_) {
      if (waiting.contains(follower.rules.kept_with.value_or(SymbolId()))) {
        rest.push_back(std::move(follower));
        continue;
      }
      CHAINDAG_RETURN_IF_ERROR(WriteGlobal(follower.global, follower.initializer, follower.rules));
      waiting.erase(follower.global);
    }
    if (rest.size() == followers_.size())
      return BadSymbol(module_, rest[0].global, "is associated with a cycle of globals");
    followers_ = std::move(rest);
  }
  return absl::OkStatus();
}

absl::Status ModuleWriter::WriteGlobal(SymbolId global, const Initializer& initializer,
                                       const LinkerRules& rules) {
  const Symbol& symbol = module_[global];
  if (symbol.address_space != 0 && target_.FindSpace(symbol.address_space) == nullptr)
    return BadSymbol(module_, global, "is in an address space that the machine does not declare");
  const absl::string_view home = SectionOfSpace(symbol.address_space);
  if (symbol.linkage == Symbol::Linkage::kCommon) {
    if (!home.empty()) return BadSymbol(module_, global, "cannot be common in its address space");
    syntax_.UseSection(out_.Text(), ".bss");
    CHAINDAG_RETURN_IF_ERROR(Define(global));
    out_.Common(global);
    return absl::OkStatus();
  }
  std::optional<Section> section = DataSection(
      module_, global, initializer, home, options_.data_sections, options_.position_independent);
  if (!section) return BadSymbol(module_, global, "has a value, but its section holds only zeros");
  if (rules.is_excluded) section->flags = "e";
  if (rules.kept_with)
    section->kept_with =
        *rules.kept_with && IsDefined(*rules.kept_with) ? *rules.kept_with : SymbolId();
  Enter(*section);
  CHAINDAG_RETURN_IF_ERROR(Define(global));
  out_.Align(symbol.align);
  out_.Define(global);
  CHAINDAG_RETURN_IF_ERROR(IsZero(initializer) ? WriteData(symbol, {})
                                               : WriteData(symbol, initializer));
  out_.SetSize(global, symbol.size);
  return absl::OkStatus();
}

void ModuleWriter::DefineAlias(SymbolId alias, SymbolId target, int64_t offset) {
  status_.Update(Define(alias));
  SymbolId end = FirstOfName(target);
  while (alias_targets_.contains(end)) end = alias_targets_[end];
  if (end == FirstOfName(alias)) {
    status_.Update(BadSymbol(module_, alias, "is in a cycle of aliases"));
  } else {
    alias_targets_.emplace(FirstOfName(alias), end);
  }
  out_.Alias(alias, target, offset);
  if (module_[alias].size != 0) out_.SetSize(alias, module_[alias].size);
}

void ModuleWriter::AddToArray(absl::string_view array, SymbolId function, uint16_t priority,
                              SymbolId key) {
  const std::string suffix = priority == UINT16_MAX ? "" : absl::StrFormat(".%05d", priority);
  if (syntax_.HasInitArrays())
    return WriteArrayEntry({absl::StrCat(".", array, suffix), "aw", array}, function, key);
  if (!suffix.empty())
    status_.Update(
        BadSymbol(module_, function, "has a priority, which start-up code would ignore"));
  structors_.push_back({array == "init_array" ? ".ctors" : ".dtors", function, key});
}

void ModuleWriter::WriteArrayEntry(Section section, SymbolId function, SymbolId key) {
  if (key) {
    // The copies of a weak symbol that is in no group still share one entry.
    const Symbol& symbol = module_[key];
    const bool is_weak = symbol.linkage == Symbol::Linkage::kWeak;
    section.group = symbol.comdat.empty() && is_weak ? symbol.name : symbol.comdat;
    section.keeps_duplicates = symbol.keeps_duplicates;
  }
  Enter(section);
  const uint32_t size = target_.pointer_type().bytes();
  out_.Align(size);
  status_.Update(WriteRelocation({.size = size, .plus = function}));
}

void ModuleWriter::AppendAssembly(absl::string_view text) {
  Enter({".text", "ax"});
  out_.Text() << text << '\n';
  sections_->Forget();
}

absl::Status ModuleWriter::DeclareUndefined() {
  for (const SymbolId id : module_.symbols()) {
    if (!out_.Mentions(id)) continue;
    if (module_[id].linkage == Symbol::Linkage::kPrivate) {
      if (module_[id].kind != Symbol::Kind::kLabel || IsDefined(id)) continue;
      return BadSymbol(module_, id, "is a label that is used, but BindLabel never gave it a block");
    }
    if (std::ranges::any_of(module_[id].name, absl::ascii_iscntrl)) {
      return BadSymbol(module_, id,
                       "has a control character in its name, which no assembler takes");
    }
    const std::string& name = module_[id].name;
    if (absl::StartsWith(name, ".LBB") || absl::StartsWith(name, ".Lsym.")) {
      return BadSymbol(module_, id, "has a name that is kept for the compiler's own labels");
    }
    if (!IsDefined(id)) out_.Declare(id, /*is_defined=*/false);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ModuleWriter::Finish() {
  SwitchCpu(target_, syntax_);  // The last directives give the file's attributes.
  CHAINDAG_RETURN_IF_ERROR(WriteFollowers());
  for (const auto& [target, pointer] : pointers_) {
    const Initializer address = {
        .relocations = {{.size = target_.pointer_type().bytes(), .plus = target}}};
    CHAINDAG_RETURN_IF_ERROR(WriteGlobal(pointer, address, {}));
  }
  // These lists run in the opposite order to the arrays that they stand for.
  for (auto entry = structors_.rbegin(); entry != structors_.rend(); ++entry)
    WriteArrayEntry({entry->section, "a"}, entry->function, entry->key);
  for (const auto& [symbol, bytes] : module_.pool()) {
    if (!out_.Mentions(symbol)) continue;
    Enter({absl::StrCat(".rodata.cst", bytes.size()), "aM", "progbits",
           static_cast<uint32_t>(bytes.size())});
    out_.Align(bytes.size());
    out_.Define(symbol);
    out_.Bytes(bytes);
  }
  CHAINDAG_RETURN_IF_ERROR(DeclareUndefined());
  for (const Section& section : sections_->used()) syntax_.UseSection(out_.Text(), section.name);
  AddMissingUnwindEntries();
  CHAINDAG_RETURN_IF_ERROR(debug_->Finish(*sections_));
  if (debug_->has_functions() && !has_unwind_tables_ && syntax_.HasCallFrameInformation())
    out_.KeepFramesForDebugger();
  WritePropertyNote();
  sections_->EnterSpecial(".note.GNU-stack");
  CHAINDAG_RETURN_IF_ERROR(status_);
  return out_.Finish();
}

}  // namespace chaindag
