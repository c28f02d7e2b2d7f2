#include "chaindag/emit/asm_syntax.h"

#include "absl/strings/str_cat.h"
#include "chaindag/emit/code_bytes.h"

namespace chaindag {

void AsmSyntax::PrintModified(AsmText& out, const Operand& /*operand*/, char modifier) const {
  out.Fail(absl::StrCat("a template has the modifier :", absl::string_view(&modifier, 1),
                        ", but the back end has no PrintModified hook"));
}

void AsmSyntax::Encode(CodeBytes& out, uint8_t format,
                       absl::Span<const Operand> /*arguments*/) const {
  out.Fail(absl::StrCat("it has the Format ", out.target().tables().formats[format],
                        ", but the back end has no Encode hook"));
}

void AsmSyntax::PrintEncoded(AsmText& out, absl::string_view bytes) const {
  absl::string_view before = ".byte\t";
  for (const char byte : bytes)
    out << std::exchange(before, ", ") << unsigned{static_cast<uint8_t>(byte)};
}

}  // namespace chaindag
