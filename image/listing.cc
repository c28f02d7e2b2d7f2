#include "listing.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "chaindag/emit/code_bytes.h"
#include "chaindag/emit/text_streamer.h"
#include "chaindag/object/described.h"
#include "llvm/ADT/StringRef.h"

namespace chaindag::image {
namespace {

using Form = object::InstructionReader::Form;
using Value = object::InstructionReader::Value;

constexpr uint64_t kBytesInLine = 8;
constexpr uint64_t kFewestZeros = 16;  // For a .zero.

TargetTables WithoutEncodings(TargetTables tables) {
  tables.encodings = {};
  return tables;
}

// A hook may print a sign apart from its number.
std::optional<int64_t> NumberIn(absl::string_view text) {
  const std::string plain = absl::StrReplaceAll(text, {{" ", ""}});
  llvm::StringRef digits = plain;
  digits.consume_front("+");
  int64_t number = 0;
  return digits.getAsInteger(0, number) ? std::nullopt : std::optional(number);
}

// A symbol in an instruction's text.
struct Mention {
  SymbolId symbol;
  int64_t addend = 0;
  std::optional<int64_t> offset;  // Of the symbol itself, if it is a label of this section.
};

struct Line {
  std::string text;
  uint32_t size = 0;
  uint32_t slack = 0;            // How much shorter its shortest form is.
  std::vector<int64_t> targets;  // As offsets.
};

}  // namespace

class Lister::Pass {
 public:
  Pass(Lister& lister, ListedSection& section)
      : lister_(lister),
        target_(lister.machine_.target),
        section_(section),
        printer_(lister.without_encodings_, lister.machine_.syntax, lister.module_) {}

  std::string Run() {
    if (section_.is_code) FindInstructions();
    for (uint64_t at = 0;;) {
      for (auto [label, end] = section_.labels.equal_range(at); label != end; ++label)
        absl::StrAppend(&text_, Expression(label->second, 0), ":\n");
      if (at == section_.size) return std::move(text_);
      const auto found = found_.lower_bound(at);
      const std::optional<Line> line = found != found_.end() && found->first == at
                                           ? Spell(found->second.decoded, at)
                                           : std::nullopt;
      if (line) {
        at += Print(line->text, at, line->size);
        continue;
      }
      const auto next = found_.upper_bound(at);
      at += PrintData(at, std::min(NextLabel(at), next != found_.end() ? next->first : UINT64_MAX));
    }
  }

 private:
  struct Found {
    Decoded decoded;
    uint64_t slack_so_far = 0;  // With its own.
  };

  uint64_t NextLabel(uint64_t at) const {
    const auto next = section_.labels.upper_bound(at);
    return next != section_.labels.end() ? next->first : section_.size;
  }

  // Empty for the moment, so that what is printed next can be taken.
  AsmText& Scratch() {
    printer_.Text().text().clear();
    return printer_.Text();
  }
  std::string Expression(SymbolId symbol, int64_t addend) {
    return symbol ? (Scratch() << symbol).Offset(addend).text() : absl::StrCat(addend);
  }

  void FindInstructions() {
    const uint32_t step = object::InstructionAlignment(lister_.machine_);
    std::map<uint64_t, Found> found;
    std::vector<std::pair<int64_t, int64_t>> branches;  // From and to.
    uint64_t slack = 0;
    for (uint64_t at = 0; at < section_.bytes.size();) {
      const uint64_t room = NextLabel(at) - at;
      uint64_t size = std::min<uint64_t>(step - at % step, room);
      for (const Decoded& decoded : lister_.decoder_.Candidates(section_.bytes.substr(at, room))) {
        if (at % step != 0) break;  // The assembler takes no instruction there.
        const std::optional<Line> line = Spell(decoded, at);
        if (!line) continue;
        found[at] = {decoded, slack += line->slack};
        for (const int64_t target : line->targets) branches.emplace_back(at, target);
        size = line->size;
        break;
      }
      at += size;
    }
    found_ = std::move(found);
    for (const auto& [from, to] : branches) lister_.LabelAt(section_, IsBoundary(to) ? to : from);
    has_labels_ = true;
  }

  bool IsBoundary(int64_t offset) const { return offset >= 0 && found_.contains(offset); }

  // How many bytes the instructions between two offsets could lose, if each were in its shortest
  // form.
  int64_t SlackBetween(int64_t a, int64_t b) const {
    const auto before = [&](int64_t offset) {
      auto next = found_.lower_bound(std::max<int64_t>(offset, 0));
      return next == found_.begin() ? 0 : static_cast<int64_t>((--next)->second.slack_so_far);
    };
    return before(b) - before(a);
  }

  // Where a target that has no relocation lies, if it is to have a label.
  std::optional<int64_t> OffsetOf(const Decoded& decoded, const Decoded::Slot& slot,
                                  uint64_t at) const {
    if (slot.field->kind != FieldDesc::Kind::kTarget) return std::nullopt;
    const FixupDesc& fixup = PlainFixupOf(target_, *slot.field);
    const auto number = static_cast<uint64_t>(decoded.operands[slot.position].imm);
    if (fixup.variant != 0 || fixup.is_part) return std::nullopt;
    if (fixup.is_relative) return at + slot.offset + number;
    const InstrDesc& desc = target_.instr(decoded.opcode);
    if (!section_.address || (!desc.is_call && !desc.is_terminator)) return std::nullopt;
    const auto offset = static_cast<int64_t>(number - *section_.address);
    const bool is_inside =
        has_labels_ ? IsBoundary(offset) : number - *section_.address < section_.size;
    return is_inside ? std::optional(offset) : std::nullopt;
  }

  // Nothing unless its text assembles to what is there.
  std::optional<Line> Spell(const Decoded& decoded, uint64_t at) {
    Line line = {.size = decoded.size};
    std::vector<Operand> operands = decoded.operands;
    std::vector<Mention> mentions;
    for (const Decoded::Slot& slot : decoded.slots) {
      if (const auto [relocation, variant] = RelocationOf(slot, at); relocation != nullptr) {
        mentions.push_back({relocation->symbol, relocation->addend});
        operands[slot.position] = Operand::Symbol(relocation->symbol, relocation->addend, variant);
      } else if (const std::optional<int64_t> offset = OffsetOf(decoded, slot, at)) {
        line.targets.push_back(*offset);
        // A target that is no instruction is written as an offset from the branch's own label.
        const int64_t anchor = IsBoundary(*offset) ? *offset : static_cast<int64_t>(at);
        mentions.push_back({has_labels_ ? lister_.LabelAt(section_, anchor) : lister_.some_label_,
                            *offset - anchor, anchor});
        operands[slot.position] = Operand::Symbol(mentions.back().symbol, mentions.back().addend);
      }
    }
    AsmText& out = Scratch();
    printer_.Instruction({decoded.opcode, operands});
    line.text = std::string(absl::StripAsciiWhitespace(out.text()));
    absl::string_view statement = line.text;
    // A template may end in a comment.
    if (!absl::StrContains(statement, '"'))
      statement = statement.substr(0, statement.find(lister_.machine_.syntax.CommentPrefix()));
    const absl::StatusOr<std::vector<Form>> forms =
        lister_.reader_.Read(statement, [&](absl::string_view text) -> std::optional<Value> {
          if (const std::optional<int64_t> number = NumberIn(text)) return Value{number};
          return Find(mentions, text) ? std::optional(Value{.has_names = true}) : std::nullopt;
        });
    if (!forms.ok()) return std::nullopt;
    const auto chosen = std::find_if(forms->begin(), forms->end() - 1, [&](const Form& form) {
      return MayBeChosen(form, mentions, at);
    });
    if (!Gives(*chosen, mentions, at, line.size)) return std::nullopt;
    line.slack = line.size - static_cast<uint32_t>(forms->front().bytes.size());
    return line;
  }

  std::pair<const NamedRelocation*, uint8_t> RelocationOf(const Decoded::Slot& slot,
                                                          uint64_t at) const {
    for (auto [each, end] = section_.relocations.equal_range(at + slot.offset); each != end;
         ++each) {
      for (const FixupId id : slot.field->fixups) {
        if (each->second.symbol && IsOneType(id, each->second.fixup))
          return {&each->second, lister_.fixups_[id].variant};
      }
    }
    return {nullptr, 0};
  }

  bool IsOneType(FixupId a, FixupId b) const {
    return lister_.fixups_[a].relocation == lister_.fixups_[b].relocation;
  }

  // What a part of an instruction's text means. A hook may have printed the addend elsewhere.
  std::optional<Mention> Find(absl::Span<const Mention> mentions, absl::string_view text) {
    for (const Mention& mention : mentions) {
      for (const int64_t addend : {mention.addend, int64_t{0}}) {
        if (text == Expression(mention.symbol, addend))
          return Mention{mention.symbol, addend, mention.offset};
      }
    }
    return std::nullopt;
  }

  // Its addend is the whole one.
  Mention TargetOf(const object::InstructionReader::Reference& reference,
                   absl::Span<const Mention> mentions, uint64_t at) {
    Mention mention = Find(mentions, reference.expression).value_or(Mention{.offset = at});
    mention.addend += reference.addend;
    return mention;
  }

  // The assembler starts with every branch short, so a form may be chosen that does not reach now.
  bool MayBeChosen(const Form& form, absl::Span<const Mention> mentions, uint64_t at) {
    return std::ranges::all_of(form.references, [&](const auto& reference) {
      const Mention to = TargetOf(reference, mentions, at);
      const FixupDesc& fixup = lister_.fixups_[reference.fixup];
      if (!to.offset || !fixup.is_relative) return false;
      const auto here = static_cast<int64_t>(at);
      const int64_t distance = *to.offset + to.addend - here - reference.offset;
      const int64_t shrunk = distance - SlackBetween(here, *to.offset);
      return std::min(distance, shrunk) <= fixup.max && std::max(distance, shrunk) >= fixup.min;
    });
  }

  bool Gives(const Form& form, absl::Span<const Mention> mentions, uint64_t at, uint32_t size) {
    if (form.bytes.size() != size) return false;
    std::string bytes = form.bytes;
    auto unmet = std::distance(section_.relocations.lower_bound(at),
                               section_.relocations.lower_bound(at + size));
    for (const auto& reference : form.references) {
      const Mention to = TargetOf(reference, mentions, at);
      const FixupDesc& fixup = lister_.fixups_[reference.fixup];
      if (to.offset && (fixup.is_relative || section_.address)) {
        const uint64_t origin =
            fixup.is_relative ? -(at + reference.offset) : section_.address.value_or(0);
        if (!ApplyFixup(fixup, static_cast<int64_t>(origin + *to.offset + to.addend),
                        target_.properties().big_endian, &bytes[reference.offset])
                 .ok())
          return false;
        continue;
      }
      const auto [first, end] = section_.relocations.equal_range(at + reference.offset);
      if (std::none_of(first, end, [&](const auto& entry) {
            return IsOneType(entry.second.fixup, reference.fixup) &&
                   entry.second.symbol == to.symbol && entry.second.addend == to.addend;
          }))
        return false;
      --unmet;
    }
    return unmet == 0 && bytes == section_.bytes.substr(at, size);
  }

  // Returns `size`.
  uint64_t Print(absl::string_view statement, uint64_t at, uint64_t size, bool shows_bytes = true) {
    absl::StrAppendFormat(&text_, "\t%-39s %s %04x", statement,
                          lister_.machine_.syntax.CommentPrefix(),
                          section_.address.value_or(0) + at);
    if (shows_bytes)
      absl::StrAppend(&text_, "  ", absl::BytesToHexString(section_.bytes.substr(at, size)));
    text_ += '\n';
    return size;
  }

  // One line of it, which ends at `end` at the latest. Returns its size.
  uint64_t PrintData(uint64_t at, uint64_t end) {
    const auto [first, next] = section_.relocations.equal_range(at);
    if (next != section_.relocations.end()) end = std::min(end, next->first);
    for (auto entry = first; entry != next; ++entry) {
      const auto& [id, symbol, addend] = entry->second;
      const FixupDesc& fixup = lister_.fixups_[id];
      const std::string target = Expression(symbol, addend);
      const absl::string_view code_operator = lister_.machine_.syntax.CodeAddressOperator();
      const bool is_address = id < kRelativeData || (id == kCodePointer && !code_operator.empty());
      if (is_address && symbol && std::next(entry) == next && at + fixup.size <= end &&
          ReadNumber(&section_.bytes[at], fixup.size, /*big_endian=*/false) == 0) {
        constexpr absl::string_view kDirectives[] = {".byte ", ".short ", ".long ", ".quad "};
        return Print(absl::StrCat(kDirectives[std::countr_zero(fixup.size)],
                                  id == kCodePointer ? absl::StrCat(code_operator, "(", target, ")")
                                                     : target),
                     at, fixup.size, /*shows_bytes=*/false);
      }
      absl::StrAppend(&text_, "\t.reloc ., R_", unsigned{fixup.relocation}, ", ", target, "\n");
    }
    const absl::string_view bytes = absl::ClippedSubstr(section_.bytes, at, end - at);
    const uint64_t zeros = std::min<uint64_t>(bytes.find_first_not_of('\0'), end - at);
    if (zeros >= kFewestZeros || bytes.empty())
      return Print(absl::StrCat(".zero ", zeros), at, zeros, /*shows_bytes=*/false);
    const absl::string_view few = bytes.substr(0, kBytesInLine);
    const auto number = [](std::string* out, char byte) {
      absl::StrAppendFormat(out, "0x%02x", static_cast<uint8_t>(byte));
    };
    return Print(".byte " + absl::StrJoin(few, ", ", number), at, few.size(),
                 /*shows_bytes=*/false);
  }

  Lister& lister_;
  const Target& target_;
  ListedSection& section_;
  TextStreamer printer_;
  std::map<uint64_t, Found> found_;
  bool has_labels_ = false;
  std::string text_;
};

Lister::Lister(const ObjectTarget& machine, Module& module)
    : machine_(machine),
      fixups_(object::FixupsOf(machine)),
      without_encodings_(WithoutEncodings(machine.target.tables())),
      decoder_(machine.target),
      reader_(machine),
      module_(module),
      some_label_(module.AddLabel()) {}

SymbolId Lister::LabelAt(ListedSection& section, uint64_t offset) {
  for (auto [label, end] = section.labels.equal_range(offset); label != end; ++label) {
    if (module_[label->second].is_internal()) return label->second;
  }
  std::string name =
      absl::StrFormat("%s%04x", section.label_prefix, section.address.value_or(0) + offset);
  while (module_.Find(name)) name += '_';
  const SymbolId label = module_.Add({.name = name, .linkage = Symbol::Linkage::kInternal});
  return section.labels.insert({offset, label})->second;
}

std::string Lister::List(ListedSection& section) { return Pass(*this, section).Run(); }

}  // namespace chaindag::image
