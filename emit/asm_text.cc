#include "chaindag/emit/asm_text.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace chaindag {
namespace {

std::string QuotedIfNeeded(const std::string& name) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; };
  if (std::ranges::all_of(name, is_plain) && !absl::ascii_isdigit(name[0]) && name != ".")
    return name;
  return absl::StrCat("\"", absl::StrReplaceAll(name, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\"");
}

// Of one byte in a string: itself, or an octal escape.
struct Spelling {
  std::array<char, 4> text;
  uint32_t size;
};

constexpr std::array<Spelling, 256> kSpellings = [] {
  std::array<Spelling, 256> spellings = {};
  for (int c = 0; c < 256; ++c) {
    const auto digit = [c](int shift) { return static_cast<char>('0' + (c >> shift & 7)); };
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    spellings[c] = is_plain ? Spelling{{static_cast<char>(c)}, 1}
                            : Spelling{{'\\', digit(6), digit(3), digit(0)}, 4};
  }
  return spellings;
}();

}  // namespace

std::string LinkName(const Module& module, SymbolId symbol) {
  // Not .L and a number: inline assembly makes such labels with %=.
  if (module[symbol].linkage == Symbol::Linkage::kPrivate)
    return absl::StrCat(".Lsym.", symbol.index());
  const std::string& name = module[symbol].name;
  return name.empty() ? absl::StrCat("__unnamed_", symbol.index()) : name;
}

std::string& AsmText::text() {
  return text_.append(pending_.data(), std::exchange(num_pending_, 0));
}

AsmText& AsmText::operator<<(SymbolId symbol) {
  if (names_.size() <= symbol.index()) names_.resize(symbol.index() + 1);
  if (names_[symbol].empty()) {
    names_[symbol] = QuotedIfNeeded(LinkName(module_, symbol));
    Mention(symbol);
  }
  return *this << names_[symbol];
}

AsmText& AsmText::Offset(int64_t offset) {
  if (offset > 0) *this << '+';
  return offset != 0 ? *this << offset : *this;
}

AsmText& AsmText::Quoted(absl::string_view bytes) {
  *this << '"';
  for (const char c : bytes) {
    const Spelling& spelling = kSpellings[static_cast<uint8_t>(c)];
    char* const place = Room(spelling.text.size());
    std::memcpy(place, spelling.text.data(), spelling.text.size());
    Commit(place + spelling.size);
  }
  return *this << '"';
}

}  // namespace chaindag
