#include "chaindag/dag/unit_mask.h"

#include "absl/strings/str_format.h"

namespace chaindag {

std::string UnitMask::ToHex() const {
  size_t index = kWords - 1;
  while (index > 0 && words_[index] == 0) --index;
  std::string text = absl::StrFormat("%#x", words_[index]);
  while (index-- > 0) absl::StrAppendFormat(&text, "%016x", words_[index]);
  return text;
}

}  // namespace chaindag
