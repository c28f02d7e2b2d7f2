// The tokens of the text form. No token spans lines.

#ifndef CHAINDAG_DAG_TEXT_SCANNER_H_
#define CHAINDAG_DAG_TEXT_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "chaindag/dag/type.h"
#include "chaindag/dag/unit_mask.h"

namespace chaindag::text {

// The first error is kept. From then on the text seems to have ended, so every loop stops, and
// what the calls return means nothing.
class Scanner {
 public:
  using Place = size_t;

  explicit Scanner(absl::string_view text);

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  void Fail(Place place, absl::string_view cause);
  // Fails at the next token, and says what it is.
  void Expected(absl::string_view what);

  // Where the next token starts.
  Place Here();
  void GoTo(Place place) { next_ = place; }
  // Skips blank lines and comments. False at the end of the text.
  bool NextStatement();
  bool AtLineEnd() { return Peek() == '\n'; }

  // The next token's first character. A comment, or the end of the text, reads as a newline.
  char Peek();
  bool Accept(absl::string_view punctuation);
  void Expect(absl::string_view punctuation);

  // Empty if the next token is no word.
  absl::string_view PeekWord();
  absl::string_view TakeWord();
  bool AcceptWord(absl::string_view word);

  bool AtNumber();
  // Decimal or 0x hexadecimal, with an optional sign. Those from 2^63 on wrap around.
  int64_t Integer();
  uint64_t Unsigned(uint64_t greatest);
  uint64_t PowerOfTwo(uint64_t greatest);
  // A number with a bit for each register unit. In hexadecimal it may be longer than a word.
  UnitMask Units();
  // A number that starts with its sign, or 0 if none follows.
  int64_t Offset();
  float Probability();
  // The N of a word such as "bb.N", whose `prefix` is "bb.".
  uint32_t Numbered(absl::string_view prefix);
  // In double quotes, with C's escapes.
  std::string String();
  // A word, or a string.
  std::string Name();
  Type TypeName();

 private:
  absl::string_view text_;
  Place next_ = 0;
  absl::Status status_;
};

}  // namespace chaindag::text

#endif  // CHAINDAG_DAG_TEXT_SCANNER_H_
