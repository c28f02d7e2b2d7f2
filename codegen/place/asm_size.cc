#include "place/asm_size.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace chaindag {
namespace {

constexpr uint64_t kLargestDatum = 8;
// For a count that only the assembler can work out. It is beyond every short branch and literal.
constexpr uint64_t kUnknownCount = 4096;
constexpr uint64_t kLimit = 1 << 24;

// The first argument of a directive: a number, or a constant operand.
uint64_t Count(absl::string_view arguments, absl::Span<const Operand> operands) {
  absl::string_view text = absl::StripAsciiWhitespace(arguments.substr(0, arguments.find(',')));
  uint64_t count = 0;
  if (absl::ConsumePrefix(&text, "${") && absl::ConsumeSuffix(&text, ":c}")) {
    const bool is_constant = absl::SimpleAtoi(text, &count) && count < operands.size() &&
                             operands[count].kind == Operand::Kind::kImmediate;
    return is_constant ? std::min<uint64_t>(operands[count].imm, kLimit) : kUnknownCount;
  }
  const bool is_number = absl::StartsWith(text, "0x") ? absl::SimpleHexAtoi(text, &count)
                                                      : absl::SimpleAtoi(text, &count);
  return is_number ? std::min(count, kLimit) : kUnknownCount;
}

uint64_t StatementSize(absl::string_view word, absl::string_view arguments,
                       absl::Span<const Operand> operands, uint64_t longest_instruction) {
  if (word == ".space" || word == ".zero" || word == ".skip" || word == ".balign")
    return Count(arguments, operands);
  if (word == ".fill") return kLargestDatum * Count(arguments, operands);
  if (word == ".align" || word == ".p2align")
    return uint64_t{1} << std::min<uint64_t>(Count(arguments, operands), 16);
  if (word == ".ascii" || word == ".asciz" || word == ".string") return arguments.size();
  if (absl::StartsWith(word, ".")) return kLargestDatum * (std::ranges::count(arguments, ',') + 1);
  // "=" asks the assembler for a literal, which a later directive may place here.
  return absl::StrContains(arguments, '=') ? 2 * longest_instruction : longest_instruction;
}

}  // namespace

uint32_t AsmSize(absl::string_view text, absl::Span<const Operand> operands,
                 uint64_t longest_instruction) {
  uint64_t size = 0;
  std::vector<uint64_t> repeats = {1};
  // Some assemblers end a statement at a dollar sign. For the others, that only overestimates.
  const std::string lines = absl::StrReplaceAll(text, {{";", "\n"}, {"$$", "\n"}});
  for (absl::string_view line : absl::StrSplit(lines, '\n')) {
    absl::string_view word;
    do {  // Labels take no room.
      line = absl::StripLeadingAsciiWhitespace(line);
      const size_t end = line.find_first_of(" \t:");
      word = line.substr(0, end != absl::string_view::npos && line[end] == ':' ? end + 1 : end);
      line.remove_prefix(word.size());
    } while (absl::EndsWith(word, ":"));
    if (word == ".rept") {
      repeats.push_back(std::min(repeats.back() * Count(line, operands), kLimit));
    } else if (word == ".endr" && repeats.size() > 1) {
      repeats.pop_back();
    } else if (!word.empty()) {
      size = std::min(
          size + repeats.back() * StatementSize(word, line, operands, longest_instruction), kLimit);
    }
  }
  return static_cast<uint32_t>(size);
}

}  // namespace chaindag
