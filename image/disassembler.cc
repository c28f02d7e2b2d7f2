#include "chaindag/image/disassembler.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "chaindag/dag/status.h"
#include "chaindag/emit/text_streamer.h"
#include "chaindag/image/linker.h"
#include "chaindag/object/described.h"
#include "elf_object.h"
#include "listing.h"

namespace chaindag {
namespace image {
namespace {

using Kind = ElfSymbol::Kind;

Section HeadingOf(const ElfSection& section) {
  constexpr std::pair<char, uint64_t> kLetters[] = {
      {'a', elf::SHF_ALLOC},     {'w', elf::SHF_WRITE},   {'x', elf::SHF_EXECINSTR},
      {'M', elf::SHF_MERGE},     {'S', elf::SHF_STRINGS}, {'T', elf::SHF_TLS},
      {'R', elf::SHF_GNU_RETAIN}};
  constexpr std::pair<absl::string_view, uint32_t> kTypes[] = {
      {"nobits", elf::SHT_NOBITS},
      {"init_array", elf::SHT_INIT_ARRAY},
      {"fini_array", elf::SHT_FINI_ARRAY},
      {"preinit_array", elf::SHT_PREINIT_ARRAY}};
  Section heading = {.name = std::string(section.name), .group = std::string(section.group)};
  for (const auto& [letter, flag] : kLetters) {
    if ((section.flags & flag) != 0) heading.flags += letter;
  }
  for (const auto& [name, type] : kTypes) {
    if (section.type == type) heading.type = name;
  }
  if ((section.flags & elf::SHF_MERGE) != 0)
    heading.entry_size = static_cast<uint32_t>(section.entry_size);
  return heading;
}

class ObjectPrinter {
 public:
  ObjectPrinter(const ObjectTarget& machine, const ElfObject& object)
      : object_(object),
        comment_(machine.syntax.CommentPrefix()),
        lister_(machine, module_),
        out_(machine.target, machine.syntax, module_) {}

  absl::StatusOr<std::string> Run() {
    for (const ElfSection& section : object_.sections) {
      sections_.push_back({.bytes = section.bytes,
                           .size = section.size,
                           .is_code = section.is_code(),
                           .label_prefix = absl::StrCat(".L", sections_.size(), "_")});
    }
    for (const ElfSymbol& symbol : object_.symbols) names_.push_back(Name(symbol));
    for (size_t index = 0; index < sections_.size(); ++index) {
      for (const Relocation& relocation : object_.sections[index].relocations)
        sections_[index].relocations.insert({relocation.offset, Named(relocation)});
    }
    for (size_t index = 0; index < names_.size(); ++index) {
      if (names_[index]) Declare(object_.symbols[index], names_[index]);
    }
    std::map<std::pair<absl::string_view, absl::string_view>, uint32_t> namesakes;
    for (size_t index = 0; index < sections_.size(); ++index) {
      const ElfSection& section = object_.sections[index];
      if (!section.is_loaded) continue;
      Section heading = HeadingOf(section);
      heading.variant = namesakes[{section.name, section.group}]++;
      out_.Text() << '\n';
      out_.Enter(heading);
      out_.Align(section.align);
      out_.Text() << lister_.List(sections_[index]);
    }
    out_.Text() << last_lines_;
    return out_.Finish();
  }

 private:
  // To the assembler, `.` is the current address, and a name that starts with .L is local.
  std::string NameInText(const ElfSymbol& symbol) {
    std::string name(symbol.name);
    if (name != "." && (symbol.binding == elf::STB_LOCAL || !absl::StartsWith(name, ".L")))
      return name;
    do name = absl::StrCat("_", name);
    while (std::ranges::count(object_.symbols, name, &ElfSymbol::name) != 0);
    out_.Text() << absl::StrCat(comment_, " `", name, "` stands for `", symbol.name,
                                "`, which is no name that text can give it.\n");
    return name;
  }

  SymbolId Name(const ElfSymbol& symbol) {
    const bool is_placed = symbol.kind == Kind::kInSection;
    if (symbol.name.empty() || symbol.type == elf::STT_FILE ||
        (is_placed && !object_.sections[symbol.section].is_loaded))
      return {};
    const SymbolId id =
        module_.Add({.name = NameInText(symbol),
                     .linkage = symbol.binding == elf::STB_LOCAL ? Symbol::Linkage::kInternal
                                                                 : Symbol::Linkage::kExternal});
    if (is_placed && symbol.value <= sections_[symbol.section].size)
      sections_[symbol.section].labels.insert({symbol.value, id});
    return id;
  }

  // An object has a section and an offset where the text had a local label.
  NamedRelocation Named(const Relocation& relocation) {
    const ElfSymbol& symbol = object_.symbols[relocation.symbol];
    if (names_[relocation.symbol] || symbol.kind != Kind::kInSection)
      return {relocation.fixup, names_[relocation.symbol], relocation.addend};
    ListedSection& section = sections_[symbol.section];
    const bool is_inside = static_cast<uint64_t>(relocation.addend) <= section.size;
    return {relocation.fixup, lister_.LabelAt(section, is_inside ? relocation.addend : 0),
            is_inside ? 0 : relocation.addend};
  }

  void Declare(const ElfSymbol& symbol, SymbolId id) {
    AsmText& out = out_.Text();
    if (symbol.kind == Kind::kCommon) {
      out << "\t.comm\t" << id << ',' << symbol.size << ',' << symbol.value << '\n';
      return;
    }
    if (symbol.binding == elf::STB_WEAK) out << "\t.weak\t" << id << '\n';
    if (symbol.binding == elf::STB_GLOBAL && symbol.kind != Kind::kUndefined)
      out << "\t.globl\t" << id << '\n';
    if (symbol.size != 0) out_.SetSize(id, symbol.size);
    // These come last, so that the assembler does not put their values in place of their names.
    const size_t start = out.size();
    if (symbol.kind == Kind::kAbsolute)
      out << "\t.set\t" << id << ", " << static_cast<int64_t>(symbol.value) << '\n';
    if (symbol.kind == Kind::kInSection && symbol.value > sections_[symbol.section].size)
      out_.Alias(id, lister_.LabelAt(sections_[symbol.section], 0),
                 static_cast<int64_t>(symbol.value));
    last_lines_ += out.text().substr(start);
    out.text().resize(start);
  }

  const ElfObject& object_;
  const std::string comment_;
  Module module_;
  Lister lister_;
  TextStreamer out_;
  std::vector<ListedSection> sections_;
  std::vector<SymbolId> names_;  // By the object's symbols.
  std::string last_lines_;
};

}  // namespace
}  // namespace image

absl::StatusOr<std::string> DisassembleObject(const ObjectTarget& machine,
                                              const std::string& object) {
  CHAINDAG_RETURN_IF_ERROR(CheckHasImages(machine));
  const absl::StatusOr<image::ElfObject> read = image::ReadElfObject(machine.target, object);
  if (!read.ok()) return read.status();
  return image::ObjectPrinter(machine, *read).Run();
}

absl::StatusOr<std::string> DisassembleImage(const ObjectTarget& machine, const Image& image) {
  CHAINDAG_RETURN_IF_ERROR(CheckHasImages(machine));
  Module module;
  image::Lister lister(machine, module);
  std::string text;
  std::string options;
  bool has_text = false;
  const auto list = [&](uint64_t address, absl::string_view bytes, bool is_code) {
    if (bytes.empty()) return;
    if (is_code && !std::exchange(has_text, true)) {
      absl::StrAppendFormat(&options, " --code=%#x", address);
      text += "\n\t.text\n";
    } else {
      absl::StrAppendFormat(&options, " --place=.at_%x=%#x", address, address);
      absl::StrAppendFormat(&text, "\n\t.section\t.at_%x,\"%s\"\n", address, is_code ? "ax" : "a");
    }
    image::ListedSection section = {.bytes = bytes,
                                    .size = bytes.size(),
                                    .is_code = is_code,
                                    .address = address,
                                    .label_prefix = "L"};
    text += lister.List(section);
  };
  for (const ImageSegment& segment : image.segments) {
    // Code cannot start at any address, so the bytes before the first that it can are data.
    const absl::string_view bytes = segment.bytes;
    const uint64_t odd = -segment.address % object::InstructionAlignment(machine);
    list(segment.address, bytes.substr(0, odd), /*is_code=*/false);
    list(segment.address + odd, absl::ClippedSubstr(bytes, odd), /*is_code=*/true);
  }
  if (text.empty()) return text;
  return absl::StrCat(machine.syntax.CommentPrefix(), " Link with", options, text);
}

}  // namespace chaindag
