#include "described/grammar.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/object/described.h"

namespace chaindag::object {
namespace {

using Kind = OperandDesc::Kind;

constexpr absl::string_view kProbeName = "the_probe";
// It is small and round, so that no hook takes it for a special case.
constexpr int64_t kProbeOffset = 96;
// A modifier that prints this unchanged is taken to leave every number so.
constexpr int64_t kProbeNumber = 0x12345678;
// A modified constant with no more values than this is learnt by printing each.
constexpr uint64_t kMostListed = 1024;
constexpr uint8_t kScales = 4;  // 1, 2, 4 and 8.

// Where `word` stands in `text`, and not as a part of a longer one.
size_t FindWord(absl::string_view text, absl::string_view word) {
  const auto joins = [&](size_t at) {
    return at != 0 && at < text.size() && absl::ascii_isalnum(text[at - 1]) &&
           absl::ascii_isalnum(text[at]);
  };
  size_t at = word.empty() ? std::string::npos : text.find(word);
  while (at != std::string::npos && (joins(at) || joins(at + word.size())))
    at = text.find(word, at + 1);
  return at;
}

bool MakeHole(std::string& text, absl::string_view word, Hole hole) {
  const size_t at = FindWord(text, word);
  if (at != std::string::npos) text.replace(at, word.size(), 1, hole);
  return at != std::string::npos;
}

// Any hole but kValueHole takes in the sign.
bool MakeHole(std::string& text, int64_t number, Hole hole) {
  const int64_t size = std::abs(number);
  const std::string hex = absl::StrCat(absl::Hex(size));
  if (!MakeHole(text, absl::StrCat(size), hole) && !MakeHole(text, "0x" + hex, hole)) return false;
  if (hole == kValueHole) return true;
  const size_t at = text.find(hole);
  const size_t sign = at == 0 ? std::string::npos : text.find_last_not_of(' ', at - 1);
  if (sign == std::string::npos || text[sign] != (number < 0 ? '-' : '+')) return false;
  text.erase(sign, at - sign);
  return true;
}

// Returns false if the text does not show the value.
bool MakeValueHoles(std::string& text, const Operand& value) {
  if (value.kind != Operand::Kind::kSymbol)
    return value.imm == 0 || MakeHole(text, value.imm, value.imm < 0 ? kSignedHole : kValueHole);
  if (value.imm == 0) return MakeHole(text, kProbeName, kValueHole);
  return MakeHole(text, absl::StrCat(kProbeName, "+", value.imm), kValueHole) ||
         (MakeHole(text, kProbeName, kValueHole) && MakeHole(text, value.imm, kOffsetHole));
}

// The simplest operand that gives a pattern is the one that it means.
void Add(OperandSyntax& syntax, std::string pattern, const OperandParts& parts,
         uint8_t variant = 0) {
  std::string wider = pattern;
  std::ranges::replace(wider, kSignedHole, kValueHole);
  const auto covers = [&](const Spelling& old) {
    return old.pattern == pattern || old.pattern == wider;
  };
  if (std::ranges::none_of(syntax.spellings, covers))
    syntax.spellings.push_back({std::move(pattern), parts, variant});
}

const FieldDesc* FieldAt(const EncodingDesc& encoding, unsigned position, FieldDesc::Kind kind) {
  const auto* found = std::ranges::find_if(encoding.fields, [&](const FieldDesc& field) {
    return field.position == position && field.kind == kind;
  });
  return found != encoding.fields.end() ? found : nullptr;
}

// What a base or an index may be. The hooks are never shown an address that has no encoding.
enum class Presence : uint8_t { kNever, kAlways, kEither };

Presence PresenceOf(const EncodingDesc& encoding, unsigned position) {
  if (encoding.size == 0) return Presence::kEither;
  if (const FieldDesc* field = FieldAt(encoding, position, FieldDesc::Kind::kRegister))
    return field->absent != kNoEncoding ? Presence::kEither : Presence::kAlways;
  const FieldDesc* implied = FieldAt(encoding, position, FieldDesc::Kind::kImplied);
  return implied != nullptr && implied->absent > 0 ? Presence::kAlways : Presence::kNever;
}

class Prober {
 public:
  Prober(const ObjectTarget& machine, std::deque<OperandSyntax>& syntaxes)
      : target_(machine.target), hooks_(machine.syntax), syntaxes_(syntaxes) {
    const SymbolId probe = module_.Add({.name = std::string(kProbeName)});
    std::vector<uint8_t> variants = {0};
    for (const FixupDesc& fixup : target_.tables().fixups) {
      if (std::ranges::count(variants, fixup.variant) == 0) variants.push_back(fixup.variant);
    }
    for (const uint8_t variant : variants) {
      for (const int64_t offset : {int64_t{0}, kProbeOffset})
        symbols_.push_back(Operand::Symbol(probe, offset, variant));
    }
    syntaxes_.push_back(Values(/*modifier=*/0));
  }

  const OperandSyntax* SyntaxOf(MachineOpcode opcode, const AsmPiece& piece) {
    if (piece.predicate) return Cached({-1}, [&] { return Predicates(); });
    const OperandDesc& operand = target_.instr(opcode).operands[piece.operand];
    const auto kind = static_cast<int64_t>(operand.kind);
    switch (operand.kind) {
      case Kind::kRegister:
      case Kind::kFixedRegister: {
        const std::vector<PhysReg> all = RegistersFor(target_, opcode, operand);
        Key key = {kind, piece.modifier, piece.view, static_cast<int64_t>(operand.reg_class)};
        for (const PhysReg reg : all) key.push_back(static_cast<int64_t>(reg));
        return Cached(key, [&] { return Registers(operand, all, piece); });
      }
      case Kind::kOptionalDef:
        return &syntaxes_.emplace_back(Suffixes(operand));
      case Kind::kCondition:
        return Cached({kind, piece.modifier, piece.inverse ? 1 : 0},
                      [&] { return Conditions(piece); });
      case Kind::kAddress:
        return piece.modifier == 0 ? AddressSyntax(opcode, operand) : nullptr;
      default:
        return piece.modifier == 0
                   ? &syntaxes_.front()
                   : &syntaxes_.emplace_back(Modified(opcode, operand, piece.modifier));
    }
  }

 private:
  using Key = std::vector<int64_t>;

  const OperandSyntax* Cached(const Key& key, absl::FunctionRef<OperandSyntax()> make) {
    const OperandSyntax*& known = known_[key];
    if (known == nullptr) known = &syntaxes_.emplace_back(make());
    return known;
  }

  // Nothing if the hook refuses.
  std::optional<std::string> Printed(absl::FunctionRef<void(AsmText&)> print) const {
    AsmText out(target_, module_);
    print(out);
    return out.status().ok() ? std::optional(out.text()) : std::nullopt;
  }

  void AddChoice(OperandSyntax& syntax, const Operand& operand, char modifier,
                 absl::string_view plain) const {
    const std::optional<std::string> text = Printed([&](AsmText& out) {
      modifier != 0 ? hooks_.PrintModified(out, operand, modifier) : void(out << plain);
    });
    if (text) Add(syntax, *text, {operand});
  }

  OperandSyntax Registers(const OperandDesc& operand, absl::Span<const PhysReg> all,
                          const AsmPiece& piece) const {
    OperandSyntax syntax = {.is_register = true};
    for (const PhysReg reg : all) {
      const PhysReg part = target_.SubRegister(reg, piece.view);
      if (part != PhysReg::kNone)
        AddChoice(syntax, Operand::Use(reg), piece.modifier, target_.reg(part).asm_name);
    }
    syntax.description =
        syntax.spellings.size() == 1 || operand.reg_class == ClassId::kNone
            ? absl::StrCat("`", target_.reg(all[0]).asm_name, "`")
            : absl::StrCat("a register of ", target_.reg_class(operand.reg_class).name);
    return syntax;
  }

  static OperandSyntax Suffixes(const OperandDesc& operand) {
    OperandSyntax syntax = {.description = absl::StrCat("`", operand.suffix, "`")};
    Add(syntax, "", {});
    // Only its presence is encoded.
    Add(syntax, std::string(operand.suffix), {Operand{.kind = Operand::Kind::kPhysical}});
    return syntax;
  }

  OperandSyntax Conditions(const AsmPiece& piece) const {
    OperandSyntax syntax = {.description = "a condition"};
    for (size_t index = 0; index < kNumConds; ++index) {
      const auto cond = static_cast<Cond>(index);
      if (!target_.Has(cond)) continue;
      AddChoice(syntax, Operand::Condition(cond), piece.modifier,
                target_.spelling(piece.inverse ? Inverse(cond) : cond));
    }
    return syntax;
  }

  OperandSyntax Predicates() const {
    OperandSyntax syntax = Conditions({});
    Add(syntax, "", {});
    return syntax;
  }

  OperandSyntax Values(char modifier) const {
    OperandSyntax syntax = {.description = "an expression"};
    std::vector<Operand> probes = symbols_;
    probes.insert(probes.begin(), Operand::Immediate(kProbeNumber));
    for (const Operand& probe : probes) {
      std::optional<std::string> text = Printed([&](AsmText& out) {
        if (modifier != 0) return hooks_.PrintModified(out, probe, modifier);
        probe.kind == Operand::Kind::kSymbol ? hooks_.PrintSymbol(out, probe)
                                             : void(out << probe.imm);
      });
      if (text && MakeValueHoles(*text, probe)) Add(syntax, *text, {}, probe.detail);
    }
    return syntax;
  }

  OperandSyntax Modified(MachineOpcode opcode, const OperandDesc& operand, char modifier) const {
    const FieldDesc* field =
        FieldAt(*target_.encoding(opcode), operand.position, FieldDesc::Kind::kConstant);
    if (field == nullptr || static_cast<uint64_t>(field->max) - field->min >= kMostListed)
      return Values(modifier);
    OperandSyntax syntax = {.description = "one of the constants that it takes"};
    for (int64_t step = 0; step <= field->max - field->min; ++step) {
      if (((field->min + step) & field->mask) == field->match)
        AddChoice(syntax, Operand::Immediate(field->min + step), modifier, "");
    }
    return syntax;
  }

  const OperandSyntax* AddressSyntax(MachineOpcode opcode, const OperandDesc& operand) {
    const EncodingDesc& encoding = *target_.encoding(opcode);
    const Presence presence[] = {PresenceOf(encoding, operand.position + kBase),
                                 PresenceOf(encoding, operand.position + kIndex)};
    const Key key = {static_cast<int64_t>(operand.kind), operand.mode,
                     static_cast<int64_t>(presence[kBase]), static_cast<int64_t>(presence[kIndex])};
    return Cached(key, [&] {
      OperandSyntax syntax = {.description = "an address"};
      std::vector<PhysReg> choices[2];
      for (const AddressPart part : {kBase, kIndex}) {
        const FieldDesc* implied =
            FieldAt(encoding, operand.position + part, FieldDesc::Kind::kImplied);
        if (presence[part] != Presence::kNever) {
          syntax.registers[part] = implied != nullptr
                                       ? std::vector{static_cast<PhysReg>(implied->absent)}
                                       : RegistersFor(target_, opcode, operand, part);
        }
        choices[part] = syntax.registers[part];
        if (presence[part] != Presence::kAlways)
          choices[part].insert(choices[part].begin(), PhysReg::kNone);
      }
      AddAddresses(syntax, operand.mode, choices[kBase], choices[kIndex]);
      return syntax;
    });
  }

  // A hook may have a name of its own for a register, so each is tried, beside the other's first
  // few.
  void AddAddresses(OperandSyntax& syntax, uint8_t mode, absl::Span<const PhysReg> bases,
                    absl::Span<const PhysReg> indices) const {
    constexpr size_t kFew = 3;
    for (size_t i = 0; i < indices.size(); ++i) {
      for (size_t b = 0; b < (i < kFew ? bases.size() : std::min(kFew, bases.size())); ++b) {
        Operand index = Operand::Use(indices[i]);
        if (!index.is_none() && indices[i] == bases[b]) continue;
        for (const uint8_t scales = index.is_none() ? 1 : kScales; index.detail < scales;
             ++index.detail)
          AddDisplacements(syntax, mode, Operand::Use(bases[b]), index);
      }
    }
  }

  void AddDisplacements(OperandSyntax& syntax, uint8_t mode, const Operand& base,
                        const Operand& index) const {
    std::vector<Operand> probes = {Operand::Immediate(0), Operand::Immediate(kProbeOffset),
                                   Operand::Immediate(-kProbeOffset)};
    probes.insert(probes.end(), symbols_.begin(), symbols_.end());
    for (const Operand& probe : probes) {
      const OperandParts parts = {base, index, probe};
      std::optional<std::string> text =
          Printed([&](AsmText& out) { hooks_.PrintAddress(out, mode, parts); });
      if (!text || !MakeValueHoles(*text, probe)) continue;
      if (!base.is_none()) MakeHole(*text, target_.reg(base.phys()).asm_name, kBaseHole);
      if (!index.is_none()) MakeHole(*text, target_.reg(index.phys()).asm_name, kIndexHole);
      Add(syntax, *text, {base, index, Operand::Immediate(0)}, probe.detail);
    }
  }

  const Target& target_;
  const AsmSyntax& hooks_;
  std::deque<OperandSyntax>& syntaxes_;
  Module module_;
  std::vector<Operand> symbols_;
  std::map<Key, const OperandSyntax*> known_;
};

FeatureMask FeaturesOf(const Target& target) {
  FeatureMask mask = 0;
  const absl::Span<const absl::string_view> all = target.tables().features;
  for (size_t bit = 0; bit < all.size(); ++bit) {
    if (std::ranges::count(target.features(), all[bit]) != 0) mask |= FeatureMask{1} << bit;
  }
  return mask;
}

}  // namespace

Grammar::Grammar(const ObjectTarget& machine) : target_(machine.target) {
  Prober prober(machine, syntaxes_);
  const FeatureMask features = FeaturesOf(target_);
  for (size_t number = 0; number < target_.tables().instructions.size(); ++number) {
    const auto opcode = static_cast<MachineOpcode>(number);
    if (!IsStatement(target_, opcode)) continue;
    const InstrDesc& desc = target_.instr(opcode);
    Template made = {opcode, (desc.required & ~features) == 0};
    bool is_readable = true;
    for (const AsmPiece& piece : desc.assembly) {
      const size_t comment = piece.text.find(machine.syntax.CommentPrefix());
      Template::Piece& own =
          made.pieces.emplace_back(Template::Piece{piece.text.substr(0, comment)});
      if (comment != absl::string_view::npos) break;
      if (piece.operand == kNoIndex && !piece.predicate) continue;
      own.syntax = prober.SyntaxOf(opcode, piece);
      if (!piece.predicate) own.operand = &desc.operands[piece.operand];
      is_readable &= own.syntax != nullptr;
    }
    if (is_readable) templates_.push_back(std::move(made));
  }
}

bool Grammar::IsRegisterName(absl::string_view word, bool ignore_case) const {
  return std::ranges::any_of(target_.tables().registers, [&](const RegisterDesc& reg) {
    return ignore_case ? absl::EqualsIgnoreCase(reg.asm_name, word) : reg.asm_name == word;
  });
}

}  // namespace chaindag::object
