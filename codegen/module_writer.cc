#include "module_writer.h"

#include <algorithm>
#include <bit>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "chaindag/dag/status.h"

namespace chaindag {
namespace {

constexpr size_t kBytesPerLine = 256;
constexpr size_t kLeastStoredBytes = 1024;

bool IsZero(const Initializer& initializer) {
  return initializer.relocations.empty() &&
         std::ranges::all_of(initializer.chunks, [](const Initializer::Chunk& chunk) {
           return chunk.bytes.find_first_not_of('\0') == std::string::npos;
         });
}

// Whether its only zero is its last byte.
bool IsCString(const Symbol& symbol, const Initializer& initializer) {
  if (initializer.chunks.size() != 1 || !initializer.relocations.empty() ||
      initializer.chunks[0].offset != 0)
    return false;
  const std::string& bytes = initializer.chunks[0].bytes;
  return std::min(bytes.find('\0'), bytes.size()) + 1 == symbol.size;
}

bool IsNamed(absl::string_view section, absl::string_view family) {
  return section == family || absl::StartsWith(section, absl::StrCat(family, "."));
}

absl::Status BadSymbol(const Module& module, SymbolId id, absl::string_view cause) {
  return absl::InvalidArgumentError(
      absl::StrCat("@", absl::Utf8SafeCEscape(module.DisplayName(id)), " ", cause));
}

}  // namespace

ModuleWriter::ModuleWriter(const Backend& backend, const Module& module,
                           const CompileOptions& options)
    : backend_(backend),
      module_(module),
      options_(options),
      out_(backend.target(), module),
      debug_(backend.target(), out_) {
  // Assemblers define these before they read anything.
  section_flags_ = {{".text", {"axprogbits"}},
                    {".rodata", {"aprogbits"}},
                    {".data", {"awprogbits"}},
                    {".bss", {"awnobits"}}};
  backend.emission().BeginFile(out_);
}

bool ModuleWriter::DescribesFrame(const FunctionOptions& options) {
  const EmissionHooks& hooks = backend_.emission();
  const bool unwinds = options.unwind_tables && hooks.HasUnwindTables();
  has_unwind_tables_ |= unwinds;
  return hooks.HasCallFrameInformation() && (unwinds || options.position);
}

absl::string_view ModuleWriter::DataDirective(uint32_t bytes) {
  static constexpr absl::string_view kDirectives[] = {"\t.byte\t", "\t.short\t", "\t.long\t",
                                                      "\t.quad\t"};
  return kDirectives[std::countr_zero(bytes)];
}

void ModuleWriter::Align(uint64_t bytes) {
  if (bytes > 1) out_ << "\t.p2align\t" << std::countr_zero(bytes) << '\n';
}

ModuleWriter::Section ModuleWriter::Specialized(Section section, SymbolId owner,
                                                bool separate) const {
  const Symbol& symbol = module_[owner];
  if (separate || !symbol.comdat.empty() || symbol.retained)
    absl::StrAppend(&section.name, ".", module_.DisplayName(owner));
  if (symbol.retained) section.flags += 'R';
  section.group = symbol.comdat;
  return section;
}

void ModuleWriter::Enter(const Section& section) {
  std::vector<std::string>& known = section_flags_[section.name];
  const std::string kind = absl::StrCat(section.flags, section.type);
  const size_t variant = std::ranges::find(known, kind) - known.begin();
  if (variant == known.size()) known.push_back(kind);

  AsmText directive(backend_.target(), module_);
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; };
  const auto name = [&](const std::string& text) -> AsmText& {
    return std::ranges::all_of(text, is_plain) ? directive << text
                                               : directive << '"' << text << '"';
  };
  for (const std::string* text : {&section.name, &section.group}) {
    if (std::ranges::any_of(
            *text, [](char c) { return absl::ascii_iscntrl(c) || c == '"' || c == '\\'; })) {
      status_.Update(absl::InvalidArgumentError(absl::StrCat(
          "no assembler takes the section name \"", absl::Utf8SafeCEscape(*text), "\"")));
    }
  }
  directive << "\t.section\t";
  name(section.name) << ",\"" << section.flags << (section.group.empty() ? "" : "G") << "\",%"
                     << section.type;
  if (section.entry_size != 0) directive << ',' << section.entry_size;
  if (!section.group.empty()) {
    directive << ',';
    name(section.group) << ",comdat";
  }
  if (variant != 0) directive << ",unique," << variant;
  if (directive.text() == current_section_) return;
  current_section_ = directive.text();
  out_ << current_section_ << '\n';
}

absl::Status ModuleWriter::Define(SymbolId symbol) {
  if (is_defined_.size() <= symbol.index()) is_defined_.resize(symbol.index() + 1);
  if (is_defined_[symbol]) return BadSymbol(module_, symbol, "is defined twice");
  is_defined_[symbol] = true;
  WriteBinding(symbol, true);
  return absl::OkStatus();
}

void ModuleWriter::WriteBinding(SymbolId id, bool is_defined) {
  const Symbol& symbol = module_[id];
  if (symbol.linkage == Symbol::Linkage::kWeak) out_ << "\t.weak\t" << id << '\n';
  if (symbol.linkage == Symbol::Linkage::kExternal && is_defined)
    out_ << "\t.globl\t" << id << '\n';
  if (symbol.visibility != Symbol::Visibility::kDefault) {
    out_ << (symbol.visibility == Symbol::Visibility::kHidden ? "\t.hidden\t" : "\t.protected\t")
         << id << '\n';
  }
  if (is_defined)
    out_ << "\t.type\t" << id
         << (symbol.kind == Symbol::Kind::kFunction ? ",%function\n" : ",%object\n");
}

ModuleWriter::Section ModuleWriter::CodeSection(SymbolId function) const {
  Section section = Specialized({".text", "ax"}, function, options_.function_sections);
  if (!module_[function].section.empty()) section.name = module_[function].section;
  return section;
}

absl::Status ModuleWriter::BeginFunction(SymbolId function, uint32_t align) {
  const Symbol& symbol = module_[function];
  Enter(CodeSection(function));
  CHAINDAG_RETURN_IF_ERROR(Define(function));
  Align(std::max(align, symbol.align));
  out_ << function << ":\n";
  return absl::OkStatus();
}

void ModuleWriter::EnterTableSection(SymbolId function) {
  // Code is put in a section of its own to run from RAM, say, while the flash is busy.
  Enter(!module_[function].section.empty()
            ? CodeSection(function)
            : Specialized({".rodata", "a"}, function, options_.function_sections));
}

ModuleWriter::Section ModuleWriter::DataSection(const Symbol& symbol,
                                                const Initializer& initializer) const {
  const bool is_zero = IsZero(initializer);
  if (symbol.tls != Symbol::Tls::kNone)
    return is_zero ? Section{".tbss", "awT", "nobits"} : Section{".tdata", "awT"};
  if (!symbol.is_constant)
    return is_zero ? Section{".bss", "aw", "nobits"} : Section{".data", "aw"};
  // The loader writes the addresses, and then makes the page read-only.
  const auto is_absolute = [](const Initializer::Relocation& relocation) {
    return !relocation.minus;
  };
  if (backend_.lowering().IsPositionIndependent() &&
      std::ranges::any_of(initializer.relocations, is_absolute)) {
    return {".data.rel.ro", "aw"};
  }
  const bool may_merge = symbol.address_is_insignificant && symbol.align == 1 &&
                         symbol.section.empty() && symbol.linkage == Symbol::Linkage::kPrivate &&
                         !symbol.retained;
  if (may_merge && IsCString(symbol, initializer)) return {".rodata.str1.1", "aMS", "progbits", 1};
  return {".rodata", "a"};
}

void ModuleWriter::WriteBytes(absl::string_view bytes) {
  if (options_.store_data && bytes.size() >= kLeastStoredBytes) {
    (out_ << "\t.incbin\t").Quoted(options_.store_data(bytes)) << '\n';
    return;
  }
  for (size_t first = 0; first < bytes.size(); first += kBytesPerLine) {
    (out_ << "\t.ascii\t").Quoted(bytes.substr(first, kBytesPerLine)) << '\n';
  }
}

absl::Status ModuleWriter::WriteData(const Symbol& symbol, const Initializer& initializer) {
  uint64_t written = 0;
  const auto skip_to = [&](uint64_t offset) {
    if (offset > written) out_ << "\t.zero\t" << offset - written << '\n';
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
      WriteBytes(bytes);
      written += bytes.size();
      continue;
    }
    is_valid = skip_to(relocation->offset) && std::has_single_bit(relocation->size) &&
               relocation->size <= 8;
    if (!is_valid) break;
    out_ << DataDirective(relocation->size) << relocation->plus;
    if (relocation->minus) out_ << '-' << relocation->minus;
    out_.Offset(relocation->addend) << '\n';
    written += (relocation++)->size;
  }
  // An empty object gets an address of its own, except in a named section: there it marks a place
  // in a table, which padding would break.
  const uint64_t least_size = symbol.section.empty() ? 1 : 0;
  if (is_valid && skip_to(std::max<uint64_t>(symbol.size, least_size))) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "its initializer overlaps itself, overruns it, or has an address of an odd size");
}

absl::Status ModuleWriter::DefineGlobal(SymbolId global, const Initializer& initializer) {
  const Symbol& symbol = module_[global];
  if (symbol.linkage == Symbol::Linkage::kCommon) {
    CHAINDAG_RETURN_IF_ERROR(Define(global));
    out_ << "\t.comm\t" << global << ',' << std::max<uint64_t>(symbol.size, 1) << ','
         << symbol.align << '\n';
    return absl::OkStatus();
  }
  Section section = Specialized(DataSection(symbol, initializer), global, options_.data_sections);
  if (!symbol.section.empty()) {
    section.name = symbol.section;
    const bool is_bss = IsNamed(section.name, ".bss") || IsNamed(section.name, ".tbss") ||
                        IsNamed(section.name, ".noinit");
    if (is_bss && !IsZero(initializer))
      return BadSymbol(module_, global, "has a value, but its section holds only zeros");
    section.type = is_bss                                    ? "nobits"
                   : absl::StartsWith(section.name, ".note") ? "note"
                                                             : "progbits";
    for (const absl::string_view array : {".init_array", ".fini_array", ".preinit_array"}) {
      if (IsNamed(section.name, array))
        section = {section.name, "aw", array.substr(1), 0, section.group};
    }
  }
  Enter(section);
  CHAINDAG_RETURN_IF_ERROR(Define(global));
  Align(symbol.align);
  out_ << global << ":\n";
  CHAINDAG_RETURN_IF_ERROR(IsZero(initializer) ? WriteData(symbol, {})
                                               : WriteData(symbol, initializer));
  out_ << "\t.size\t" << global << ", " << symbol.size << '\n';
  return absl::OkStatus();
}

void ModuleWriter::DefineAlias(SymbolId alias, SymbolId target, int64_t offset) {
  status_.Update(Define(alias));
  (out_ << "\t.set\t" << alias << ", " << target).Offset(offset) << '\n';
  if (module_[alias].size != 0) out_ << "\t.size\t" << alias << ", " << module_[alias].size << '\n';
}

void ModuleWriter::AddToArray(absl::string_view array, SymbolId function, uint16_t priority) {
  const std::string suffix = priority == UINT16_MAX ? "" : absl::StrFormat(".%05d", priority);
  Enter({absl::StrCat(".", array, suffix), "aw", array});
  const uint32_t size = backend_.target().pointer_type().bytes();
  Align(size);
  out_ << DataDirective(size) << function << '\n';
}

void ModuleWriter::AppendAssembly(absl::string_view text) {
  Enter({".text", "ax"});
  out_ << text << '\n';
  current_section_.clear();
}

absl::StatusOr<std::string> ModuleWriter::Finish() {
  for (const auto& [symbol, bytes] : module_.pool()) {
    if (!out_.Mentions(symbol)) continue;
    Enter({absl::StrCat(".rodata.cst", bytes.size()), "aM", "progbits",
           static_cast<uint32_t>(bytes.size())});
    Align(bytes.size());
    (out_ << symbol << ":\n\t.ascii\t").Quoted(bytes) << '\n';
  }
  for (const SymbolId id : module_.symbols()) {
    if (!out_.Mentions(id) || module_[id].linkage == Symbol::Linkage::kPrivate) continue;
    if (std::ranges::any_of(module_[id].name, absl::ascii_iscntrl)) {
      return BadSymbol(module_, id,
                       "has a control character in its name, which no assembler takes");
    }
    const std::string& name = module_[id].name;
    if (absl::StartsWith(name, ".LBB") ||
        (absl::StartsWith(name, ".L") && absl::ascii_isdigit(name[2]))) {
      return BadSymbol(module_, id, "has a name that is kept for the compiler's own labels");
    }
    if (id.index() >= is_defined_.size() || !is_defined_[id]) WriteBinding(id, false);
  }
  if (debug_.has_functions()) {
    debug_.Finish();
    // Frames that only a debugger reads need not be loaded.
    if (!has_unwind_tables_ && backend_.emission().HasCallFrameInformation())
      out_.text().insert(0, "\t.cfi_sections\t.debug_frame\n");
  }
  out_ << "\t.section\t.note.GNU-stack,\"\",%progbits\n";
  CHAINDAG_RETURN_IF_ERROR(status_);
  return std::move(out_.text());
}

}  // namespace chaindag
