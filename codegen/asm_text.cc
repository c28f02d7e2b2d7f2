#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "chaindag/codegen/emission_hooks.h"

namespace chaindag {
namespace {

std::string AssemblyName(const Symbol& symbol, SymbolId id) {
  const std::string& name = symbol.name;
  if (symbol.linkage == Symbol::Linkage::kPrivate) return absl::StrCat(".L", id.index());
  if (name.empty()) return absl::StrCat("__unnamed_", id.index());
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; };
  if (std::ranges::all_of(name, is_plain) && !absl::ascii_isdigit(name[0]) && name != ".")
    return name;
  return absl::StrCat("\"", absl::StrReplaceAll(name, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\"");
}

}  // namespace

AsmText& AsmText::operator<<(SymbolId symbol) {
  if (names_.size() <= symbol.index()) names_.resize(symbol.index() + 1);
  if (names_[symbol].empty()) names_[symbol] = AssemblyName(module_[symbol], symbol);
  return *this << names_[symbol];
}

void EmissionHooks::PrintModified(AsmText& out, const Operand& /*operand*/, char modifier) const {
  out.Fail(absl::StrCat("a template has the modifier :", absl::string_view(&modifier, 1),
                        ", but the back end has no PrintModified hook"));
}

AsmText& AsmText::Offset(int64_t offset) {
  if (offset > 0) *this << '+';
  return offset != 0 ? *this << offset : *this;
}

AsmText& AsmText::Quoted(absl::string_view bytes) {
  text_ += '"';
  for (const char c : bytes) {
    if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
      text_ += c;
      continue;
    }
    text_ += '\\';
    for (const int shift : {6, 3, 0})
      text_ += static_cast<char>('0' + (static_cast<uint8_t>(c) >> shift & 7));
  }
  return *this << '"';
}

}  // namespace chaindag
