#include "sections.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

// Sections whose names decide what they are, whatever is put in them.
struct SpecialSection {
  absl::string_view name;
  absl::string_view flags;
  absl::string_view type;
  uint32_t entry_size = 0;
};
constexpr SpecialSection kSpecialSections[] = {{".init_array", "aw", "init_array"},
                                               {".fini_array", "aw", "fini_array"},
                                               {".preinit_array", "aw", "preinit_array"},
                                               // These are for tools to read, and are never loaded.
                                               // GNU's assembler has no names for the types.
                                               {".GCC.command.line", "MS", "progbits", 1},
                                               {".llvmbc", "", "progbits"},
                                               {".llvmcmd", "", "progbits"},
                                               {".llvm.offloading", "", "0x6fff4c0b"},
                                               {".llvm.lto", "", "0x6fff4c0c"},
                                               {"__llvm_covdata", "", "progbits"},
                                               {"__llvm_covfun", "", "progbits"},
                                               {"__llvm_covmap", "", "progbits"},
                                               {"__llvm_covnames", "", "progbits"}};

// Assemblers define these before they read anything, with these flags, types and entry sizes.
constexpr std::pair<absl::string_view, absl::string_view> kPredefinedSections[] = {
    {".text", "ax,progbits,0"},
    {".rodata", "a,progbits,0"},
    {".data", "aw,progbits,0"},
    {".data.rel.ro", "aw,progbits,0"},
    {".bss", "aw,nobits,0"},
    {".tdata", "awT,progbits,0"},
    {".tbss", "awT,nobits,0"},
    {".rodata.cst4", "aM,progbits,4"},
    {".rodata.cst8", "aM,progbits,8"},
    {".rodata.cst16", "aM,progbits,16"},
    {".rodata.cst32", "aM,progbits,32"},
    {".gcc_except_table", "a,progbits,0"}};
// They define those that begin with these too, and in ways that suit no variable.
constexpr absl::string_view kAssemblersOwn[] = {".apple_",       ".comment", ".debug_",
                                                ".eh_frame",     ".llvm_",   ".note.GNU-stack",
                                                ".pseudo_probe", ".sframe",  ".stack_sizes"};

bool IsNamed(absl::string_view section, absl::string_view family) {
  return absl::StartsWith(section, family) &&
         (section.size() == family.size() || section[family.size()] == '.');
}

// Whether its only zero is its last byte.
bool IsCString(const Symbol& symbol, const Initializer& initializer) {
  if (initializer.chunks.size() != 1 || !initializer.relocations.empty() ||
      initializer.chunks[0].offset != 0)
    return false;
  const std::string& bytes = initializer.chunks[0].bytes;
  return std::min(bytes.find('\0'), bytes.size()) + 1 == symbol.size;
}

Section Specialized(Section section, const Module& module, SymbolId owner, bool separate) {
  const Symbol& symbol = module[owner];
  if (separate || !symbol.comdat.empty() || symbol.retained)
    absl::StrAppend(&section.name, ".", module.DisplayName(owner));
  if (symbol.retained) section.flags += 'R';
  section.group = symbol.comdat;
  section.keeps_duplicates = symbol.keeps_duplicates;
  return section;
}

Section SectionByContents(const Symbol& symbol, const Initializer& initializer,
                          bool position_independent) {
  const bool is_zero = IsZero(initializer);
  if (symbol.tls != Symbol::Tls::kNone)
    return is_zero ? Section{".tbss", "awT", "nobits"} : Section{".tdata", "awT"};
  if (!symbol.is_constant)
    return is_zero ? Section{".bss", "aw", "nobits"} : Section{".data", "aw"};
  // The loader writes the addresses, and then makes the page read-only.
  const auto is_absolute = [](const Initializer::Relocation& relocation) {
    return !relocation.minus;
  };
  if (position_independent && std::ranges::any_of(initializer.relocations, is_absolute))
    return {".data.rel.ro", "aw"};
  const bool may_merge = symbol.address_is_insignificant && symbol.align == 1 &&
                         symbol.section.empty() && symbol.linkage == Symbol::Linkage::kPrivate &&
                         !symbol.retained;
  if (may_merge && IsCString(symbol, initializer)) return {".rodata.str1.1", "aMS", "progbits", 1};
  return {".rodata", "a"};
}

}  // namespace

bool IsZero(const Initializer& initializer) {
  return initializer.relocations.empty() &&
         std::ranges::all_of(initializer.chunks, [](const Initializer::Chunk& chunk) {
           return chunk.bytes.find_first_not_of('\0') == std::string::npos;
         });
}

Section CodeSection(const Module& module, SymbolId function, bool separate,
                    absl::string_view flags) {
  Section section = Specialized({".text", std::string(flags)}, module, function, separate);
  if (!module[function].section.empty()) section.name = module[function].section;
  return section;
}

Section TableSection(const Module& module, SymbolId function, absl::string_view home,
                     bool separate) {
  if (!home.empty()) return Specialized({std::string(home), "a"}, module, function, separate);
  // Code is put in a section of its own to run from RAM, say, while the flash is busy.
  return module[function].section.empty()
             ? Specialized({".rodata", "a"}, module, function, separate)
             : CodeSection(module, function, separate);
}

std::optional<Section> DataSection(const Module& module, SymbolId global,
                                   const Initializer& initializer, absl::string_view home,
                                   bool separate, bool position_independent) {
  const Symbol& symbol = module[global];
  Section section =
      Specialized(home.empty() ? SectionByContents(symbol, initializer, position_independent)
                               : Section{std::string(home), symbol.is_constant ? "a" : "aw"},
                  module, global, separate);
  if (symbol.section.empty()) return section;
  section.name = symbol.section;
  const bool is_bss = IsNamed(section.name, ".bss") || IsNamed(section.name, ".tbss") ||
                      IsNamed(section.name, ".noinit");
  if (is_bss && !IsZero(initializer)) return std::nullopt;
  section.type = is_bss ? "nobits" : absl::StartsWith(section.name, ".note") ? "note" : "progbits";
  for (const SpecialSection& special : kSpecialSections) {
    if (!IsNamed(section.name, special.name)) continue;
    section.flags = absl::StrCat(special.flags, symbol.retained ? "R" : "");
    section.type = special.type;
    section.entry_size = special.entry_size;
  }
  return section;
}

uint32_t SectionSwitcher::VariantOf(const std::string& name, const std::string& kind) {
  const auto [count, is_first] = num_variants_.try_emplace(name, 0);
  if (is_first) {
    for (const auto& [predefined, its_kind] : kPredefinedSections) {
      if (name == predefined) variants_[{name, std::string(its_kind)}] = count->second++;
    }
    for (const absl::string_view prefix : kAssemblersOwn) {
      if (absl::StartsWith(name, prefix)) count->second = 1;
    }
  }
  const auto [variant, is_new] = variants_.try_emplace({name, kind}, count->second);
  if (is_new) ++count->second;
  return variant->second;
}

const Section& SectionSwitcher::Add(Section section, std::string identity) {
  section.index = static_cast<uint32_t>(used_.size());
  return *(by_identity_[std::move(identity)] = &used_.emplace_back(std::move(section)));
}

void SectionSwitcher::Switch(const Section& section) {
  if (std::exchange(current_, &section) != &section) out_.Enter(section);
}

absl::Status SectionSwitcher::Enter(const Section& section) {
  std::string kind = absl::StrCat(section.flags, ",", section.type, ",", section.entry_size);
  if (section.kept_with) absl::StrAppend(&kind, ",", section.kept_with->index());
  std::string identity = absl::StrCat(section.name, "\"", section.group, "\"", kind);
  if (const auto known = by_identity_.find(identity); known != by_identity_.end()) {
    Switch(*known->second);
    return absl::OkStatus();
  }
  for (const std::string* text : {&section.name, &section.group}) {
    if (std::ranges::any_of(
            *text, [](char c) { return absl::ascii_iscntrl(c) || c == '"' || c == '\\'; })) {
      return absl::InvalidArgumentError(absl::StrCat("no assembler takes the section name \"",
                                                     absl::Utf8SafeCEscape(*text), "\""));
    }
  }
  Section numbered = section;
  numbered.variant = VariantOf(section.name, kind);
  Switch(Add(std::move(numbered), std::move(identity)));
  return absl::OkStatus();
}

void SectionSwitcher::EnterSpecial(absl::string_view name) {
  const auto known = by_identity_.find(name);
  Switch(known != by_identity_.end() ? *known->second
                                     : Add({.name = std::string(name)}, std::string(name)));
}

}  // namespace chaindag
