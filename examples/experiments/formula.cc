#include "formula.h"

#include <charconv>
#include <cstdint>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace experiments {
namespace {

using chaindag::BlockId;
using chaindag::Opcode;
using chaindag::Value;

// Calls after an error are harmless to the builder, so nothing here checks for one.
class Parser {
 public:
  Parser(absl::string_view text, chaindag::Builder& builder)
      : length_(text.size()), rest_(text), builder_(builder) {}

  Value Program() {
    for (const char* name : {"a", "b", "c", "d"}) Assign(name, builder_.Argument(name[0] - 'a'));
    Statements(0);
    const Value value = Formula(0);
    return absl::StripAsciiWhitespace(rest_).empty() ? value : Fail("expected an operator");
  }

 private:
  static constexpr int kMaxDepth = 200;

  void Statements(int depth) {
    while (true) {
      const absl::string_view before = rest_;
      const absl::string_view name = Name();
      if (name == "while") {
        While(depth);
      } else if (name == "if") {
        If(depth);
      } else if (!name.empty() && Accept("=")) {
        Assign(name, Formula(depth));
        Expect(";");
      } else {
        rest_ = before;
        return;
      }
    }
  }

  // The builder places the phis, so assigning is the same in a loop as anywhere else.
  void Assign(absl::string_view name, Value value) {
    chaindag::Variable& variable = variables_[name];
    if (!variable) variable = builder_.Declare(builder_.pointer_type());
    builder_.Set(variable, value);
  }

  void While(int depth) {
    const BlockId test = builder_.AddBlock();
    const BlockId after = builder_.AddBlock();
    builder_.Branch(test);
    builder_.BeginBlock(test);
    GuardedBlock(depth, after);
    builder_.Branch(test);
    builder_.BeginBlock(after);
  }

  void If(int depth) {
    const BlockId after = builder_.AddBlock();
    GuardedBlock(depth, after);
    builder_.Branch(after);
    builder_.BeginBlock(after);
  }

  // A formula, and a block that runs unless that is zero.
  void GuardedBlock(int depth, BlockId otherwise) {
    const BlockId inside = builder_.AddBlock();
    const Value holds = builder_.Compare(chaindag::Cond::kNe, Formula(depth), Number(0));
    builder_.Branch(holds, inside, otherwise);
    builder_.BeginBlock(inside);
    Expect("{");
    Statements(depth + 1);
    Expect("}");
  }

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
    if (depth >= kMaxDepth) return Fail("the formula is nested too deeply");
    if (Accept("-")) return builder_.Sub(Number(0), Operand(depth + 1));
    if (Accept("(")) {
      const Value inner = Formula(depth + 1);
      Expect(")");
      return inner;
    }
    if (const absl::string_view name = Name(); !name.empty()) {
      if (Accept("(")) return Call(name, depth + 1);
      const auto known = variables_.find(name);
      if (known == variables_.end()) return Fail(absl::StrCat("nothing was assigned to ", name));
      return builder_.Get(known->second);
    }
    int64_t number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) return Fail("expected an operand");
    rest_.remove_prefix(end - rest_.data());
    return Number(number);
  }

  Value Call(absl::string_view name, int depth) {
    const chaindag::Parameter word = {builder_.pointer_type()};
    chaindag::Signature signature = {.results = {word}};
    chaindag::Values arguments;
    for (bool more = !Accept(")"); more;) {
      arguments.push_back(Formula(depth));
      signature.parameters.push_back(word);
      more = Accept(",");
      if (!more) Expect(")");
    }
    return builder_.Call(builder_.dag().module().LibraryFunction(name), signature, arguments)[0];
  }

  Value Number(int64_t number) { return builder_.Constant(builder_.pointer_type(), number); }

  // Empty if no name comes next.
  absl::string_view Name() {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    size_t size = 0;
    while (size < rest_.size() && (absl::ascii_isalpha(rest_[size]) || rest_[size] == '_' ||
                                   (size != 0 && absl::ascii_isdigit(rest_[size])))) {
      ++size;
    }
    const absl::string_view name = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return name;
  }

  void Expect(absl::string_view token) {
    if (!Accept(token)) Fail(absl::StrCat("expected '", token, "'"));
  }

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
  std::map<absl::string_view, chaindag::Variable> variables_;
};

}  // namespace

Value BuildFormula(absl::string_view text, chaindag::Builder& builder) {
  return Parser(text, builder).Program();
}

}  // namespace experiments
