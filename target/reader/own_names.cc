#include "own_names.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace chaindag {
namespace {

constexpr absl::string_view kVocabularyStart = "// The vocabulary for describing a machine.";
constexpr absl::string_view kSuffix = "_own";

// What machine.td has gained since its first release.
constexpr absl::string_view kNewerClasses[] = {
    "Meaning",       "TargetNode", "TargetIntrinsic", "ConstantBits", "WithOffset",  "WithVariant",
    "AddressSpace",  "InSpace",    "PostIncrement",   "PreDecrement", "PostIndexed", "PreIndexed",
    "RegisterPairs", "FrameRule",  "Fixup",           "Format",       "StepOperator"};
constexpr absl::string_view kNewerVariables[] = {
    "fma",         "fminnum",        "fmaxnum",        "fminimumnum",    "fmaximumnum",
    "fminimum",    "fmaximum",       "fp_to_sint_sat", "fp_to_uint_sat", "pair",
    "halves",      "address_at",     "opposite",       "own_start",      "own_end",
    "smul_halves", "madd_pairs",     "uavg",           "and_not",        "spack",
    "upack",       "concat_vectors", "extract_half",   "sign_bits",      "blend_lanes"};

bool IsInWord(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; }

// The length of the comment, string, word or other character at the start of `text`.
size_t TokenLength(absl::string_view text) {
  if (absl::StartsWith(text, "//")) return text.find('\n');
  if (absl::StartsWith(text, "/*")) return text.find("*/");
  size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  while (IsInWord(text[0]) && end < text.size() && IsInWord(text[end])) ++end;
  return end;
}

}  // namespace

std::string OwnNames::Rename(absl::string_view text) {
  if (absl::StartsWith(text, kVocabularyStart)) return std::string(text);
  std::string renamed;
  absl::string_view last_word;
  bool in_def = false;  // There, a name cannot mean a multiclass.
  int depth = 0;        // A variable within braces is local, and clashes with nothing.
  while (!text.empty()) {
    const absl::string_view token = text.substr(0, TokenLength(text));
    text.remove_prefix(token.size());
    renamed.append(token.data(), token.size());
    if (token == "{") ++depth;
    if (token == "}") --depth;
    if (!IsInWord(token[0])) continue;
    const absl::string_view name = absl::StripSuffix(token, kSuffix);
    const bool is_class = absl::EndsWith(last_word, "class");
    const bool is_variable = last_word == "defvar" && depth == 0;
    if ((is_class && std::ranges::count(kNewerClasses, name) != 0) ||
        (is_variable && std::ranges::count(kNewerVariables, name) != 0) ||
        ((is_class || is_variable) && reserved_.contains(name))) {
      names_.emplace(name);
      if (last_word == "multiclass") multiclasses_.emplace(name);
    }
    if (token == "def" || token == "defm" || token == "multiclass") in_def = token == "def";
    if (names_.contains(token) && !(in_def && multiclasses_.contains(token)))
      renamed.append(kSuffix.data(), kSuffix.size());
    last_word = token;
  }
  return renamed;
}

}  // namespace chaindag
