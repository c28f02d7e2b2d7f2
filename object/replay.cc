#include "replay.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/emit/text_streamer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCDwarf.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCSymbolELF.h"

namespace chaindag::object {
namespace {

namespace elf = llvm::ELF;
using Kind = Item::Kind;

constexpr std::pair<char, unsigned> kFlagLetters[] = {
    {'a', elf::SHF_ALLOC},   {'w', elf::SHF_WRITE},      {'x', elf::SHF_EXECINSTR},
    {'M', elf::SHF_MERGE},   {'S', elf::SHF_STRINGS},    {'T', elf::SHF_TLS},
    {'e', elf::SHF_EXCLUDE}, {'R', elf::SHF_GNU_RETAIN}, {'y', elf::SHF_ARM_PURECODE}};

// Assemblers give a section of one of these names these flags, whatever others it has. A last dot
// stands for the name itself, and for any that goes on from it with a dot.
constexpr std::pair<llvm::StringLiteral, absl::string_view> kImpliedFlags[] = {
    {".text.", "ax"},         {".init", "ax"},   {".fini", "ax"},        {".rodata.", "a"},
    {".rodata1", "a"},        {".data.", "aw"},  {".data1", "aw"},       {".bss.", "aw"},
    {".tdata.", "awT"},       {".tbss.", "awT"}, {".init_array.", "aw"}, {".fini_array.", "aw"},
    {".preinit_array.", "aw"}};

unsigned FlagsOf(const Section& section) {
  std::string letters = section.flags;
  const llvm::StringRef name = section.name;
  for (const auto& [known, implied] : kImpliedFlags) {
    if (known.back() == '.' ? name.starts_with(known) || name == known.drop_back() : name == known)
      absl::StrAppend(&letters, implied);
  }
  unsigned flags = 0;
  for (const auto& [letter, flag] : kFlagLetters)
    flags |= llvm::is_contained(letters, letter) ? flag : 0;
  if (section.kept_with) flags |= elf::SHF_LINK_ORDER;
  if (!section.group.empty()) flags |= elf::SHF_GROUP;
  return flags;
}

unsigned TypeOf(const Section& section) {
  const llvm::StringRef name(section.type.data(), section.type.size());
  if (unsigned number = 0; !name.getAsInteger(0, number)) return number;
  return llvm::StringSwitch<unsigned>(name)
      .Case("nobits", elf::SHT_NOBITS)
      .Case("note", elf::SHT_NOTE)
      .Case("init_array", elf::SHT_INIT_ARRAY)
      .Case("fini_array", elf::SHT_FINI_ARRAY)
      .Case("preinit_array", elf::SHT_PREINIT_ARRAY)
      .Default(elf::SHT_PROGBITS);
}

}  // namespace

Replay::Replay(const Recording& recording, const ObjectTarget& target, const Module& module,
               McFile& file)
    : recording_(recording),
      target_(target),
      module_(module),
      file_(file),
      context_(file.context()),
      out_(file.streamer()),
      sections_(recording.sections.size()),
      fixups_(target.target.tables().fixups.size()) {}

void Replay::Initialize(llvm::MCAsmParser& parser) {
  MCAsmParserExtension::Initialize(parser);
  parser.addDirectiveHandler({kDirective.data(), kDirective.size()},
                             {this, HandleDirective<Replay, &Replay::ReadDirective>});
}

bool Replay::ReadDirective(llvm::StringRef /*directive*/, llvm::SMLoc /*place*/) {
  int64_t end = 0;
  if (getParser().parseIntToken(end) || getParser().parseEOL()) return true;
  UpTo(std::min<size_t>(end, recording_.items.size()));
  return false;
}

// ---- Names ----

llvm::MCSymbol* Replay::SymbolOf(Label label) {
  std::vector<llvm::MCSymbol*>& known = symbols_[static_cast<size_t>(label.kind)];
  if (known.size() <= label.id) known.resize(2 * size_t{label.id} + 1);
  llvm::MCSymbol*& symbol = known[label.id];
  if (symbol != nullptr) return symbol;
  if (label.kind == Label::Kind::kSymbol)
    return symbol = context_.getOrCreateSymbol(LinkName(module_, SymbolId(label.id)));
  if (label.kind == Label::Kind::kLocal || recording_.blocks[label.id] != Use::kByName)
    return symbol = context_.createTempSymbol();
  const auto& [function, first] = recording_.FunctionOf(label.id);
  return symbol =
             context_.getOrCreateSymbol(TextStreamer::NameOf(function, BlockId(label.id - first)));
}

llvm::MCSection* Replay::SectionOf(uint32_t index) {
  if (sections_[index] != nullptr) return sections_[index];
  const Section& section = *recording_.sections[index];
  const SymbolId leader = section.kept_with.value_or(SymbolId());
  const unsigned flags = FlagsOf(section);
  llvm::MCSectionELF* found = context_.getELFSection(
      section.name, TypeOf(section), flags, section.entry_size, section.group,
      /*IsComdat=*/!section.group.empty() && !section.keeps_duplicates,
      section.variant != 0 ? section.variant : llvm::MCSection::NonUniqueID,
      leader ? static_cast<llvm::MCSymbolELF*>(SymbolOf(leader)) : nullptr);
  // Inline assembly may have opened it first.
  if (found->getFlags() != flags) {
    context_.reportError({}, "changed section flags for " + section.name + ", expected: 0x" +
                                 llvm::utohexstr(found->getFlags()));
  }
  return sections_[index] = found;
}

const llvm::MCExpr* Replay::Sum(Label label, uint16_t specifier, Label minus, int64_t addend) {
  const llvm::MCExpr* sum = llvm::MCSymbolRefExpr::create(SymbolOf(label), specifier, context_);
  if (minus) sum = llvm::MCBinaryExpr::createSub(sum, Sum(minus, 0, {}, 0), context_);
  if (addend == 0) return sum;
  return llvm::MCBinaryExpr::createAdd(sum, llvm::MCConstantExpr::create(addend, context_),
                                       context_);
}

// ---- Runs of code ----

void Replay::Take(size_t offset) {
  if (offset <= taken_) return;
  const llvm::StringRef bytes = llvm::StringRef(recording_.bytes).slice(taken_, offset);
  is_code_ ? run_.append(bytes) : out_.emitBytes(bytes);
  taken_ = offset;
}

void Replay::Flush() {
  if (run_.empty()) return;
  file_.AddCode(run_, run_fixups_);
  run_.clear();
  run_fixups_.clear();
}

void Replay::AddFixup(FixupId id, Label target, int64_t addend, bool is_relaxable, size_t offset) {
  const bool is_symbol = target.kind == Label::Kind::kSymbol;
  if (!fixups_[id]) {
    const absl::StatusOr<McFixup> translated =
        file_.machine().Translate(id, target_.target.tables().fixups[id], file_.backend());
    if (!translated.ok()) {
      return file_.Fail(absl::InvalidArgumentError(
          absl::StrCat("an instruction cannot refer to ",
                       is_symbol ? "@" + module_.DisplayName(SymbolId(target.id)) : "a block", ": ",
                       translated.status().message())));
    }
    fixups_[id] = *translated;
  }
  const McFixup fixup = fixups_[id].value_or(McFixup());
  if (is_symbol && module_[SymbolId(target.id)].tls != Symbol::Tls::kNone)
    static_cast<llvm::MCSymbolELF*>(SymbolOf(target))->setType(elf::STT_TLS);
  offset += fixup.offset;
  if (fixup.is_relative) addend += fixup.offset;  // LLVM counts a distance from its own fixup.
  const llvm::MCExpr* value = Sum(target, fixup.specifier, {}, addend);
  if (fixup.has_operator) value = llvm::MCSpecifierExpr::create(value, fixup.specifier, context_);
  run_fixups_.push_back(
      llvm::MCFixup::create(static_cast<uint32_t>(offset), value, fixup.kind, fixup.is_relative));
  if (is_relaxable) run_fixups_.back().setLinkerRelaxable();
}

void Replay::AddBranch(const Branch& branch) {
  const Form& form = recording_.forms[branch.form];
  if (!branch.is_resolved) {
    AddFixup(form.fixup, branch.target, branch.addend, branch.is_relaxable,
             run_.size() + form.fixup_offset);
  }
  run_.append(form.bytes.begin(), form.bytes.begin() + form.size);
  if (branch.is_relaxable) Flush();
}

void Replay::UpTo(size_t end) {
  for (; next_ < end; ++next_) {
    const Item& item = recording_.items[next_];
    const bool is_unused = item.kind == Kind::kLabel && item.label_kind == Label::Kind::kBlock &&
                           recording_.blocks[item.id] == Use::kNone;
    if (is_unused || item.kind == Kind::kNothing) continue;
    Take(item.offset);
    if (item.kind == Kind::kBranch) {
      AddBranch(recording_.branches[item.id]);
    } else if (item.kind == Kind::kFixup) {
      AddFixup(item.detail, item.label(), item.value, item.flag, run_.size());
      if (!item.flag) continue;
      Take(item.offset + target_.target.tables().fixups[item.detail].size);
      Flush();
    } else {
      Flush();
      Perform(item);
    }
  }
}

// ---- All else ----

void Replay::Declare(SymbolId id, bool is_defined) {
  const Symbol& symbol = module_[id];
  const auto give = [&](llvm::MCSymbolAttr attribute) {
    out_.emitSymbolAttribute(SymbolOf(id), attribute);
  };
  if (symbol.linkage == Symbol::Linkage::kWeak) give(llvm::MCSA_Weak);
  if (symbol.linkage == Symbol::Linkage::kExternal && is_defined) give(llvm::MCSA_Global);
  if (symbol.visibility == Symbol::Visibility::kHidden) give(llvm::MCSA_Hidden);
  if (symbol.visibility == Symbol::Visibility::kProtected) give(llvm::MCSA_Protected);
  if (!is_defined) return;
  if (symbol.is_ifunc) return give(llvm::MCSA_ELF_TypeIndFunction);
  give(symbol.kind == Symbol::Kind::kFunction ? llvm::MCSA_ELF_TypeFunction
                                              : llvm::MCSA_ELF_TypeObject);
}

llvm::MCSymbol* Replay::Undefined(SymbolId id) {
  llvm::MCSymbol* symbol = SymbolOf(id);
  if (!symbol->isVariable() && !symbol->isCommon() && symbol->isUndefined()) return symbol;
  context_.reportError({}, "symbol '" + symbol->getName() + "' is already defined");
  return nullptr;
}

void Replay::Refer(const Reference& reference) {
  uint32_t specifier = 0;
  if (reference.uses_plt) {
    const std::string suffix(target_.syntax.PltSuffix());
    const auto known = context_.getAsmInfo()->getSpecifierForName(suffix.substr(1));
    if (!known) context_.reportError({}, "the assembler does not know " + suffix);
    specifier = known.value_or(0);
  }
  const llvm::MCExpr* value = Sum(reference.plus, specifier, reference.minus, reference.addend);
  reference.size == Reference::kLeb128 ? out_.emitULEB128Value(value)
                                       : out_.emitValue(value, reference.size);
}

void Replay::Perform(const Item& item) {
  const SymbolId id(item.id);
  switch (item.kind) {
    case Kind::kCode:
    case Kind::kData:
      is_code_ = item.kind == Kind::kCode;
      return;
    case Kind::kSection:
      return out_.switchSection(SectionOf(item.id));
    case Kind::kAlign:
      return out_.getCurrentSectionOnly()->isText()
                 ? out_.emitCodeAlignment(llvm::Align(item.value), &file_.subtarget())
                 : out_.emitValueToAlignment(llvm::Align(item.value));
    case Kind::kLabel:
      if (item.label_kind != Label::Kind::kSymbol || Undefined(id) != nullptr)
        out_.emitLabel(SymbolOf(item.label()));
      return;
    case Kind::kDeclare:
      return Declare(id, item.flag);
    case Kind::kSize:
      return out_.emitELFSize(SymbolOf(id), llvm::MCConstantExpr::create(item.value, context_));
    case Kind::kEnd: {
      llvm::MCSymbol* here = context_.createTempSymbol();
      out_.emitLabel(here);
      return out_.emitELFSize(
          SymbolOf(id), llvm::MCBinaryExpr::createSub(llvm::MCSymbolRefExpr::create(here, context_),
                                                      Sum(id, 0, {}, 0), context_));
    }
    case Kind::kAlias:
      if (llvm::MCSymbol* alias = Undefined(id)) {
        const Reference& to = recording_.references[item.value];
        out_.emitAssignment(alias, Sum(to.plus, 0, {}, to.addend));
      }
      return;
    case Kind::kCommon:
      if (llvm::MCSymbol* symbol = Undefined(id)) {
        out_.emitCommonSymbol(symbol, std::max<uint64_t>(module_[id].size, 1),
                              llvm::Align(module_[id].align));
      }
      return;
    case Kind::kZeros:
      return out_.emitZeros(item.value);
    case Kind::kReference:
      return Refer(recording_.references[item.value]);
    case Kind::kPersonality:
      out_.emitCFIPersonality(SymbolOf(SymbolId(item.value)), Streamer::kThroughPointer);
      return out_.emitCFILsda(SymbolOf(item.label()), Streamer::kByDistance);
    case Kind::kBeginFrame:
      return out_.emitCFIStartProc(/*IsSimple=*/false);
    case Kind::kRule:
      return static_cast<FrameRule>(item.detail) == FrameRule::kBase
                 ? out_.emitCFIDefCfa(item.id, item.value)
                 : out_.emitCFIOffset(item.id, item.value);
    case Kind::kEndFrame:
      return out_.emitCFIEndProc();
    case Kind::kFile:
      if (item.id == 0) {
        context_.setDwarfVersion(5);
        return out_.emitDwarfFile0Directive(recording_.paths[item.value + 1],
                                            recording_.paths[item.value], std::nullopt,
                                            std::nullopt);
      }
      if (auto added = out_.tryEmitDwarfFileDirective(item.id, "", recording_.paths[item.value]);
          !added)
        context_.reportError({}, llvm::toString(added.takeError()));
      return;
    case Kind::kLine: {
      const auto& [file, line, column, ends_prologue] = recording_.lines[item.value];
      const unsigned flags = DWARF2_FLAG_IS_STMT | (ends_prologue ? DWARF2_FLAG_PROLOGUE_END : 0);
      return out_.emitDwarfLocDirective(file, line, column, flags, /*Isa=*/0, /*Discriminator=*/0,
                                        "");
    }
    default:
      return;
  }
}

}  // namespace chaindag::object
