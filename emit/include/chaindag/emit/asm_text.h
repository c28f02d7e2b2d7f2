// The text of the assembly file being written.

#ifndef CHAINDAG_EMIT_ASM_TEXT_H_
#define CHAINDAG_EMIT_ASM_TEXT_H_

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "absl/status/status.h"
#include "chaindag/dag/module.h"
#include "chaindag/target/target.h"

namespace chaindag {

// What an object file calls the symbol.
std::string LinkName(const Module& module, SymbolId symbol);

class AsmText {
 public:
  AsmText(const Target& target, const Module& module) : target_(target), module_(module) {}

  AsmText& operator<<(absl::string_view text) {
    if (text.size() > pending_.size()) {
      this->text().append(text.data(), text.size());
    } else {
      Commit(std::ranges::copy(text, Room(text.size())).out);
    }
    return *this;
  }
  AsmText& operator<<(char c) {
    *Room(1) = c;
    ++num_pending_;
    return *this;
  }
  template <std::integral Number>
  AsmText& operator<<(Number number) {
    constexpr size_t kMaxDigits = 24;
    char* const digits = Room(kMaxDigits);
    Commit(std::to_chars(digits, digits + kMaxDigits, number).ptr);
    return *this;
  }
  AsmText& operator<<(PhysReg reg) { return *this << target_.reg(reg).asm_name; }
  // The symbol's name, quoted if it must be.
  AsmText& operator<<(SymbolId symbol);
  // "+4", "-4", or nothing for 0.
  AsmText& Offset(int64_t offset);
  // A string in quotes, with escapes.
  AsmText& Quoted(absl::string_view bytes);

  // Records that something cannot be printed, which fails the function.
  void Fail(absl::string_view cause) { status_.Update(absl::UnimplementedError(cause)); }
  const absl::Status& status() const { return status_; }

  // Whether the file names the symbol, in this text or in bytes beside it.
  bool Mentions(SymbolId symbol) const {
    return symbol.index() < is_mentioned_.size() && is_mentioned_[symbol];
  }
  void Mention(SymbolId symbol) {
    if (is_mentioned_.size() <= symbol.index()) is_mentioned_.resize(2 * symbol.index() + 1);
    is_mentioned_[symbol] = true;
  }
  const Module& module() const { return module_; }
  std::string& text();
  size_t size() const { return text_.size() + num_pending_; }

 private:
  char* Room(size_t bytes) {
    if (num_pending_ + bytes > pending_.size()) text();
    return pending_.data() + num_pending_;
  }
  void Commit(const char* end) { num_pending_ = end - pending_.data(); }

  const Target& target_;
  const Module& module_;
  std::string text_;
  // Most pieces are a few bytes. They gather here, where adding one takes no call.
  std::array<char, 4096> pending_;
  size_t num_pending_ = 0;
  IdVector<SymbolId, std::string> names_;
  IdVector<SymbolId, bool> is_mentioned_;
  absl::Status status_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_ASM_TEXT_H_
