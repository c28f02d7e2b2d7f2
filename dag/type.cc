#include "chaindag/dag/type.h"

#include "absl/strings/str_cat.h"

namespace chaindag {

std::string Type::name() const {
  switch (kind()) {
    case Kind::kNone:
      return "none";
    case Kind::kChain:
      return "ch";
    case Kind::kGlue:
      return "glue";
    case Kind::kFlags:
      return "flags";
    case Kind::kInteger:
    case Kind::kFloat:
      break;
  }
  return absl::StrCat(is_vector() ? absl::StrCat("v", lanes()) : "", is_float() ? "f" : "i",
                      element_bits());
}

}  // namespace chaindag
