#include "formula.h"

#include <charconv>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace experiments {
namespace {

using chaindag::Opcode;
using chaindag::Value;

// Calls after an error are harmless to the builder, so nothing here checks for one.
class Parser {
 public:
  Parser(absl::string_view text, chaindag::Builder& builder)
      : length_(text.size()), rest_(text), builder_(builder) {}

  Value Whole() {
    const Value value = Formula(0);
    return absl::StripAsciiWhitespace(rest_).empty() ? value : Fail("expected an operator");
  }

 private:
  static constexpr int kMaxDepth = 200;

  Value Formula(int depth) {
    const Value left = Sum(depth);
    if (!Accept("<")) return left;
    const Value is_less = builder_.Compare(chaindag::Cond::kSlt, left, Sum(depth));
    return builder_.Resize(Opcode::kZext, is_less, builder_.pointer_type());
  }

  Value Sum(int depth) {
    Value value = Product(depth);
    for (bool adds = false; (adds = Accept("+")) || Accept("-");) {
      value = builder_.Binary(adds ? Opcode::kAdd : Opcode::kSub, value, Product(depth));
    }
    return value;
  }

  Value Product(int depth) {
    Value value = Operand(depth);
    for (bool multiplies = false; (multiplies = Accept("*")) || Accept("/");) {
      value = builder_.Binary(multiplies ? Opcode::kMul : Opcode::kSDiv, value, Operand(depth));
    }
    return value;
  }

  Value Operand(int depth) {
    if (depth == kMaxDepth) return Fail("the formula is nested too deeply");
    if (Accept("-")) return builder_.Sub(Number(0), Operand(depth + 1));
    if (Accept("(")) {
      const Value inner = Formula(depth + 1);
      return Accept(")") ? inner : Fail("expected ')'");
    }
    for (const char* name : {"a", "b", "c", "d"}) {
      if (Accept(name)) return builder_.Argument(name[0] - 'a');
    }
    int64_t number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) return Fail("expected an operand");
    rest_.remove_prefix(end - rest_.data());
    return Number(number);
  }

  Value Number(int64_t number) { return builder_.Constant(builder_.pointer_type(), number); }

  bool Accept(absl::string_view token) {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    return absl::ConsumePrefix(&rest_, token);
  }

  Value Fail(absl::string_view cause) {
    builder_.Fail(absl::StrCat("column ", length_ - rest_.size() + 1, ": ", cause));
    rest_ = {};
    return Number(0);
  }

  const size_t length_;
  absl::string_view rest_;
  chaindag::Builder& builder_;
};

}  // namespace

Value BuildFormula(absl::string_view text, chaindag::Builder& builder) {
  return Parser(text, builder).Whole();
}

}  // namespace experiments
