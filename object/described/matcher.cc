#include "described/matcher.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace chaindag::object {
namespace {

bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; }
bool IsHole(char c) { return c >= kBaseHole && c <= kOffsetHole; }

size_t EndOfWord(absl::string_view text, size_t at) {
  while (at < text.size() && (IsWordCharacter(text[at]) || text[at] == '$')) ++at;
  return at;
}

// Past a string, a character in quotes or a whole group in brackets; or else past one character.
size_t Skip(absl::string_view text, size_t at) {
  int depth = 0;
  do {
    const char c = text[at++];
    if (c == '"' || c == '\'') {
      while (at < text.size() && text[at] != c) at += text[at] == '\\' ? 2 : 1;
      ++at;
    }
    depth += absl::StrContains("([{", c) ? 1 : absl::StrContains(")]}", c) ? -1 : 0;
  } while (depth > 0 && at < text.size());
  return std::min(at, text.size());
}

// Each place at which an expression that starts here could end.
absl::InlinedVector<size_t, 4> EndsOfExpression(absl::string_view text, size_t at) {
  absl::InlinedVector<size_t, 4> ends;
  at = text.find_first_not_of("+-~! \t", at);
  while (at < text.size()) {
    const size_t end = absl::StrContains("(\"'", text[at]) ? Skip(text, at)
                       : IsWordCharacter(text[at])         ? EndOfWord(text, at)
                                                           : at;
    // An address such as (%r1) is no expression.
    const size_t inner = text.find_first_not_of("(+-~! \t", at);
    if (end == at || inner >= end ||
        !(IsWordCharacter(text[inner]) || absl::StrContains("\"'", text[inner])))
      break;
    ends.push_back(end);
    const size_t next = text.find_first_not_of(" \t", end);
    at = text.find_first_not_of("+-*/%&|^<>=!~ \t", end);
    if (at == next) break;  // No operator follows.
  }
  return ends;
}

absl::string_view MnemonicOf(absl::string_view statement) {
  return statement.substr(0, std::max<size_t>(EndOfWord(statement, 0), 1));
}

class Matcher {
 public:
  Matcher(const Grammar& grammar, absl::string_view text, bool ignore_case)
      : grammar_(grammar), text_(text), ignore_case_(ignore_case) {}

  std::vector<Match> Run(absl::Span<const Template> templates) {
    for (const Template& form : templates) {
      match_.form = &form;
      MatchPiece(0, 0);
    }
    std::erase_if(matches_, [&](const Match& match) {
      return std::ranges::any_of(match.operands, [&](const WrittenOperand& operand) {
        return MisreadsRegister(operand.value);
      });
    });
    return std::move(matches_);
  }

  absl::Status Error() const {
    const absl::string_view mnemonic = MnemonicOf(text_);
    if (furthest_ < mnemonic.size() || expected_.empty())
      return absl::InvalidArgumentError(absl::StrCat("there is no instruction `", mnemonic, "`"));
    size_t end = furthest_;
    while (end < text_.size() && (end == furthest_ || !absl::StrContains(",)]}", text_[end])))
      end = Skip(text_, end);
    const absl::string_view found = text_.substr(furthest_, end - furthest_);
    const absl::Span<const std::string> all = expected_;
    return OperandError(
        text_, found,
        absl::StrCat("expected ", absl::StrJoin(all.first(all.size() - 1), ", "),
                     all.size() > 1 ? " or " : "", all.back(), ", but found ",
                     found.empty() ? "nothing" : absl::StrCat("`", found, "`"),
                     HasNoEncoding(found) ? ", a register that has no HWEncoding" : ""));
  }

 private:
  // Whether the text starts with the name of such a register.
  bool HasNoEncoding(absl::string_view text) const {
    return std::ranges::any_of(grammar_.target().tables().registers, [&](const RegisterDesc& reg) {
      const size_t size = reg.asm_name.size();
      return reg.encoding == kNoEncoding && size != 0 &&
             absl::StartsWithIgnoreCase(text, reg.asm_name) && EndOfWord(text, size) == size;
    });
  }

  size_t AfterSpaces(size_t at) const {
    return std::min(text_.find_first_not_of(" \t", at), text_.size());
  }
  bool FollowsWord(size_t at) const { return at != 0 && IsWordCharacter(text_[at - 1]); }
  bool IsInWord(size_t at) const {
    return FollowsWord(at) && at < text_.size() && IsWordCharacter(text_[at]);
  }

  void Expect(size_t at, absl::string_view what, absl::string_view quote = "") {
    at = AfterSpaces(at);
    if (at < furthest_ || at == 0) return;
    if (std::exchange(furthest_, at) != at) expected_.clear();
    std::string whole = absl::StrCat(quote, what, quote);
    if (std::ranges::count(expected_, whole) == 0) expected_.push_back(std::move(whole));
  }

  // Spaces matter only between two words. It returns how much of `literal` is there.
  size_t TakePrefix(absl::string_view literal, size_t& at) const {
    for (size_t i = 0; i < literal.size(); ++i) {
      const char c = literal[i];
      const size_t next = AfterSpaces(at);
      if (absl::ascii_isspace(c)) {
        if (IsInWord(at)) return i;
        at = next;
        continue;
      }
      if (next == text_.size() || (next != at && FollowsWord(at) && IsWordCharacter(c))) return i;
      if (ignore_case_ ? absl::ascii_tolower(c) != absl::ascii_tolower(text_[next])
                       : c != text_[next])
        return i;
      at = next + 1;
    }
    return literal.size();
  }

  // r1 is not the start of r12.
  bool Take(absl::string_view literal, size_t& at) const {
    size_t end = at;
    if (TakePrefix(literal, end) != literal.size()) return false;
    if (!literal.empty() && absl::ascii_isdigit(literal.back()) && end < text_.size() &&
        absl::ascii_isdigit(text_[end]))
      return false;
    at = end;
    return true;
  }

  bool TakeOrExpect(absl::string_view literal, size_t& at) {
    size_t taken = TakePrefix(literal, at);
    if (taken == literal.size()) return true;
    const bool is_in_word = IsWordCharacter(literal[taken]) || absl::ascii_isspace(literal[taken]);
    for (; is_in_word && taken != 0 && IsWordCharacter(literal[taken - 1]); --taken) --at;
    const size_t end = std::max(EndOfWord(literal, taken), taken + 1);
    Expect(at, literal.substr(taken, end - taken), "`");
    return false;
  }

  void MatchPiece(size_t index, size_t at) {
    const std::vector<Template::Piece>& pieces = match_.form->pieces;
    if (index == pieces.size()) {
      if (AfterSpaces(at) != text_.size()) return Expect(IsInWord(at) ? 0 : at, "no more");
      return matches_.push_back(match_);
    }
    if (!TakeOrExpect(pieces[index].text, at)) return;
    match_.operands.resize(pieces.size());
    match_.operands[index] = {};
    const OperandSyntax* syntax = pieces[index].syntax;
    if (syntax == nullptr) return MatchPiece(index + 1, at);
    if (syntax->is_register) register_places_.push_back(AfterSpaces(at));
    if (!IsInWord(at)) Expect(at, syntax->description);
    for (const Spelling& spelling : syntax->spellings) {
      MatchPattern(index, spelling.pattern, at,
                   {text_.substr(AfterSpaces(at), 0), spelling.parts, spelling.variant});
    }
  }

  // `pattern` is what is left of a spelling.
  void MatchPattern(size_t index, absl::string_view pattern, size_t at, WrittenOperand operand) {
    const size_t start = operand.text.data() - text_.data();
    const absl::string_view literal =
        pattern.substr(0, std::ranges::find_if(pattern, IsHole) - pattern.begin());
    if (!(at > start ? TakeOrExpect(literal, at) : Take(literal, at))) return;
    if (literal.size() == pattern.size()) {
      operand.text = text_.substr(start, std::max(at, start) - start);
      match_.operands[index] = operand;
      return MatchPiece(index + 1, at);
    }
    const char hole = pattern[literal.size()];
    pattern.remove_prefix(literal.size() + 1);
    const size_t next = AfterSpaces(at);
    if (hole >= kValueHole) {
      if (IsInWord(at)) return;
      if (hole != kValueHole && text_.find_first_of("+-", next) != next) return;
      if (at > start) Expect(at, "an expression");
      for (const size_t end : EndsOfExpression(text_, next)) {
        (hole == kOffsetHole ? operand.offset : operand.value) = text_.substr(next, end - next);
        MatchPattern(index, pattern, end, operand);
      }
      return;
    }
    const AddressPart part = hole == kBaseHole ? kBase : kIndex;
    register_places_.push_back(next);
    if (at > start) Expect(at, part == kBase ? "a base register" : "an index register");
    for (const PhysReg reg : match_.form->pieces[index].syntax->registers[part]) {
      operand.parts[part].id = static_cast<uint32_t>(reg);
      if (size_t end = at; Take(grammar_.target().reg(reg).asm_name, end))
        MatchPattern(index, pattern, end, operand);
    }
  }

  // A symbol may have a register's name only where no template has a register.
  bool MisreadsRegister(absl::string_view expression) {
    if (expression.empty()) return false;
    const size_t start = expression.data() - text_.data();
    return std::ranges::any_of(register_places_, [&](size_t at) {
      const size_t size = EndOfWord(text_, at) - at;
      if (at < start || at >= start + expression.size() || size == 0 ||
          !grammar_.IsRegisterName(text_.substr(at, size), ignore_case_))
        return false;
      if (furthest_ == text_.size()) furthest_ = 0;
      Expect(at, "another register");
      return true;
    });
  }

  const Grammar& grammar_;
  const absl::string_view text_;
  const bool ignore_case_;
  Match match_;
  std::vector<Match> matches_;
  std::vector<size_t> register_places_;
  size_t furthest_ = 0;
  std::vector<std::string> expected_;  // There.
};

}  // namespace

absl::StatusOr<std::vector<Match>> MatchStatement(const Grammar& grammar,
                                                  absl::Span<const Template> templates,
                                                  absl::string_view statement) {
  std::vector<Match> matches = Matcher(grammar, statement, /*ignore_case=*/false).Run(templates);
  if (!matches.empty()) return matches;
  Matcher lenient(grammar, statement, /*ignore_case=*/true);
  matches = lenient.Run(templates);
  if (matches.empty()) return lenient.Error();
  return matches;
}

absl::Status OperandError(absl::string_view statement, absl::string_view place,
                          absl::string_view cause) {
  const absl::string_view before = statement.substr(0, place.data() - statement.data());
  int number = 1;
  for (size_t at = 0; at < before.size(); at = Skip(before, at))
    number += before[at] == ',' ? 1 : 0;
  return absl::InvalidArgumentError(
      absl::StrCat("operand ", number, " of `", MnemonicOf(statement), "`: ", cause));
}

}  // namespace chaindag::object
