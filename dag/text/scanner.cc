#include "scanner.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "words.h"

namespace chaindag::text {
namespace {

absl::string_view NameAtStart(absl::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, IsNameCharacter) - text.begin());
}

std::optional<uint64_t> ToNumber(absl::string_view digits, int base = 10) {
  uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

std::optional<Type> ToType(absl::string_view word) {
  for (const Type type : {Type(), Type::Chain(), Type::Glue(), Type::Flags()}) {
    if (word == type.name()) return type;
  }
  uint64_t lanes = 0;
  if (absl::ConsumePrefix(&word, "v")) {
    const size_t digits = std::min(word.find_first_of("if"), word.size());
    lanes = ToNumber(word.substr(0, digits)).value_or(0);
    if (lanes == 0 || lanes > Type::kMaxLanes) return std::nullopt;
    word.remove_prefix(digits);
  }
  const bool is_float = absl::ConsumePrefix(&word, "f");
  if (!is_float && !absl::ConsumePrefix(&word, "i")) return std::nullopt;
  const uint64_t bits = ToNumber(word).value_or(0);
  if (is_float ? !IsFloatWidth(bits) : bits == 0 || bits > Type::kMaxBits) {
    return std::nullopt;
  }
  return Type(is_float ? Type::Kind::kFloat : Type::Kind::kInteger, bits, lanes);
}

}  // namespace

Scanner::Scanner(absl::string_view text) : text_(absl::StripPrefix(text, "\xEF\xBB\xBF")) {}

void Scanner::Fail(Place place, absl::string_view cause) {
  if (!ok()) return;
  const absl::string_view before = text_.substr(0, place);
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  status_ = absl::InvalidArgumentError(absl::StrCat(
      std::ranges::count(before, '\n') + 1, ":",
      std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character) + 1, ": ",
      cause));
}

void Scanner::Expected(absl::string_view what) {
  constexpr size_t kLongest = 60;
  const absl::string_view rest = text_.substr(Here());
  const absl::string_view token = rest.substr(0, std::max<size_t>(NameAtStart(rest).size(), 1));
  Fail(next_,
       absl::StrCat(
           "expected ", what, ", found ",
           AtLineEnd() ? "the end of the line"
                       : absl::StrCat("'", absl::Utf8SafeCEscape(token.substr(0, kLongest)), "'")));
}

Scanner::Place Scanner::Here() {
  // The return of a CRLF belongs to the end of its line.
  while (next_ < text_.size() && (text_[next_] == ' ' || text_[next_] == '\t')) ++next_;
  return next_;
}

char Scanner::Peek() {
  const absl::string_view rest = text_.substr(Here());
  const bool ends =
      rest.empty() || rest[0] == ';' || rest == "\r" || absl::StartsWith(rest, "\r\n");
  return ends || !ok() ? '\n' : rest[0];
}

bool Scanner::NextStatement() {
  // A line of stars heads each dump of --print-after.
  while (ok() && next_ < text_.size() && (AtLineEnd() || Accept("***"))) {
    next_ = std::min(text_.find('\n', next_), text_.size() - 1) + 1;
  }
  return ok() && next_ < text_.size();
}

bool Scanner::Accept(absl::string_view punctuation) {
  if (AtLineEnd() || !absl::StartsWith(text_.substr(next_), punctuation)) return false;
  next_ += punctuation.size();
  return true;
}

void Scanner::Expect(absl::string_view punctuation) {
  if (!Accept(punctuation)) Expected(absl::StrCat("'", punctuation, "'"));
}

absl::string_view Scanner::PeekWord() {
  if (AtLineEnd() || absl::ascii_isdigit(Peek())) return {};
  return NameAtStart(text_.substr(next_));
}

absl::string_view Scanner::TakeWord() {
  const absl::string_view word = PeekWord();
  next_ += word.size();
  return word;
}

bool Scanner::AcceptWord(absl::string_view word) { return PeekWord() == word && Accept(word); }

bool Scanner::AtNumber() { return absl::ascii_isdigit(Peek()) || Peek() == '-' || Peek() == '+'; }

int64_t Scanner::Integer() {
  const bool is_negative = Accept("-");
  if (!is_negative) Accept("+");
  const uint64_t magnitude = Unsigned(is_negative ? uint64_t{1} << 63 : UINT64_MAX);
  return static_cast<int64_t>(is_negative ? -magnitude : magnitude);
}

uint64_t Scanner::Unsigned(uint64_t greatest) {
  const absl::string_view token = NameAtStart(text_.substr(Here()));
  const std::optional<uint64_t> value =
      absl::StartsWith(token, "0x") ? ToNumber(token.substr(2), 16) : ToNumber(token);
  if (!value || *value > greatest) {
    Expected(absl::ascii_isdigit(Peek()) ? absl::StrCat("a number up to ", greatest) : "a number");
    return 0;
  }
  next_ += token.size();
  return *value;
}

uint64_t Scanner::PowerOfTwo(uint64_t greatest) {
  const Place place = Here();
  const uint64_t value = Unsigned(greatest);
  if (std::has_single_bit(value)) return value;
  Fail(place, absl::StrCat(value, " is no power of two"));
  return 1;
}

UnitMask Scanner::Units() {
  constexpr size_t kDigitsInWord = 16;
  const absl::string_view token = NameAtStart(text_.substr(Here()));
  if (!absl::StartsWith(token, "0x") || token.size() <= 2 + kDigitsInWord)
    return Unsigned(UINT64_MAX);
  UnitMask::Words words = {};
  absl::string_view digits = token.substr(2);
  for (size_t index = 0; !digits.empty(); ++index) {
    const size_t count = std::min(digits.size(), kDigitsInWord);
    const std::optional<uint64_t> word = ToNumber(digits.substr(digits.size() - count), 16);
    if (!word || (index >= words.size() && *word != 0)) {
      Expected(absl::StrCat("a number of up to ", kMaxUnits, " bits"));
      return 0;
    }
    if (*word != 0) words[index] = *word;
    digits.remove_suffix(count);
  }
  next_ += token.size();
  return UnitMask(words);
}

int64_t Scanner::Offset() { return Peek() == '+' || Peek() == '-' ? Integer() : 0; }

float Scanner::Probability() {
  const absl::string_view rest = text_.substr(Here());
  float value = 0;
  const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
  if (error != std::errc() || !std::isfinite(value) || value < 0) {
    Expected("a probability");
    return 0;
  }
  next_ += stop - rest.data();
  return value;
}

uint32_t Scanner::Numbered(absl::string_view prefix) {
  if (!Accept(prefix)) Expected(absl::StrCat(prefix, "N"));
  return static_cast<uint32_t>(Unsigned(INT32_MAX));
}

std::string Scanner::String() {
  const Place start = Here();
  Expect("\"");
  if (!ok()) return {};
  Place end = next_;
  for (bool escaped = false; end < text_.size() && text_[end] != '\n'; ++end) {
    if (text_[end] == '"' && !escaped) break;
    escaped = !escaped && text_[end] == '\\';
  }
  std::string value;
  if (end == text_.size() || text_[end] == '\n') {
    Fail(start, "the string does not end on its line");
  } else if (!absl::CUnescape(text_.substr(next_, end - next_), &value)) {
    Fail(start, "the string holds a bad escape");
  } else {
    next_ = end + 1;
  }
  return value;
}

std::string Scanner::Name() {
  const Place start = Here();
  std::string name = Peek() == '"' ? String() : std::string(TakeWord());
  if (name.empty()) {
    GoTo(start);
    Expected("a name");
  }
  return name;
}

Type Scanner::TypeName() {
  const std::optional<Type> type = ToType(PeekWord());
  if (!type) Expected("a type, such as i32, f64, v4i32, ch, glue or flags");
  TakeWord();
  return type.value_or(Type());
}

}  // namespace chaindag::text
