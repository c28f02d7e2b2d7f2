// The hooks of the machine in inputs/odd.td.

#ifndef CHAINDAG_TESTS_IMAGES_ODD_SYNTAX_H_
#define CHAINDAG_TESTS_IMAGES_ODD_SYNTAX_H_

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "chaindag/emit/asm_syntax.h"
#include "chaindag/emit/code_bytes.h"

namespace chaindag {

inline MachineOpcode OpcodeNamed(const Target& target, absl::string_view name) {
  const absl::Span<const InstrDesc> all = target.tables().instructions;
  return static_cast<MachineOpcode>(std::ranges::find(all, name, &InstrDesc::name) - all.begin());
}

// `Base` is AsmSyntax, or a class that adds to it.
template <typename Base>
class OddSyntax final : public Base {
 public:
  explicit OddSyntax(uint32_t code_word = 1) : code_word_(code_word) {}

  absl::string_view CommentPrefix() const override { return "//"; }
  uint32_t CodeWordSize() const override { return code_word_; }
  absl::string_view CodeAddressOperator() const override { return "words"; }
  uint32_t LoopAlignment() const override { return 8; }

  // [r1], [r1 - 4], [r1 + r2*4 + table] or [table].
  void PrintAddress(AsmText& out, uint8_t /*mode*/,
                    absl::Span<const Operand> address) const override {
    const Operand& offset = address[kDisplacement];
    absl::string_view plus;
    out << '[';
    for (const Operand& reg : address.first(2)) {
      if (reg.is_none()) continue;
      out << std::exchange(plus, " + ") << reg.phys();
      if (&reg == &address[kIndex]) out << '*' << reg.scale();
    }
    if (offset.kind == Operand::Kind::kSymbol) {
      PrintSymbol(out << plus, offset);
    } else if (plus.empty()) {
      out << offset.imm;
    } else if (offset.imm != 0) {
      out << (offset.imm < 0 ? " - " : plus) << std::abs(offset.imm);
    }
    out << ']';
  }

  // hi(table+4) and table@lo+4.
  void PrintSymbol(AsmText& out, const Operand& symbol) const override {
    out << (symbol.detail == 1 ? "hi(" : "") << symbol.symbol()
        << (symbol.detail == 2 ? "@lo" : "");
    out.Offset(symbol.imm) << (symbol.detail == 1 ? ")" : "");
  }

  void Encode(CodeBytes& out, uint8_t /*format*/, absl::Span<const Operand> target) const override {
    out.Add(OpcodeNamed(out.target(), "JMPshort"), target);
    out.Otherwise();
    out.Add(OpcodeNamed(out.target(), "JMPlong"), target);
  }

 private:
  const uint32_t code_word_;
};

}  // namespace chaindag

#endif  // CHAINDAG_TESTS_IMAGES_ODD_SYNTAX_H_
