// A small language whose errors, loop exits and retries are all exceptions. It parses and runs
// random scripts, of which many are malformed, overflow, divide by zero or name what is not there.

#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "driver.h"

namespace {

constexpr int kScripts = 400;

struct SyntaxError : std::runtime_error {
  SyntaxError(const std::string& expected, size_t place)
      : runtime_error("expected " + expected + " at " + std::to_string(place)) {}
};
struct Arithmetic {
  virtual ~Arithmetic() = default;
  int64_t operand = 0;
};
// With two bases, a catch of the second must adjust the pointer.
struct DivisionByZero : std::domain_error, Arithmetic {
  explicit DivisionByZero(int64_t dividend) : domain_error("division by zero") {
    operand = dividend;
  }
};
struct Break {
  int64_t value;
};

using Variables = std::map<std::string, int64_t>;
using Expression = std::function<int64_t(Variables&)>;

int live_bindings = 0;

// Gives a variable a value until its scope is left, however that happens.
class Binding {
 public:
  Binding(Variables& variables, std::string name, int64_t value)
      : variables_(variables), name_(std::move(name)), hides_(variables.count(name_) != 0) {
    hidden_ = std::exchange(variables[name_], value);
    ++live_bindings;
  }
  ~Binding() {
    if (hides_) {
      variables_.find(name_)->second = hidden_;
    } else {
      variables_.erase(name_);
    }
    --live_bindings;
  }

 private:
  Variables& variables_;
  const std::string name_;
  const bool hides_;
  int64_t hidden_;
};

int64_t Apply(char operation, int64_t a, int64_t b) {
  if (operation == '/' && b == 0) throw DivisionByZero(a);
  const int64_t result = operation == '+'   ? a + b
                         : operation == '-' ? a - b
                         : operation == '*' ? a * b
                                            : a / b;
  if (result != static_cast<int32_t>(result)) throw std::overflow_error(std::string(1, operation));
  return result;
}

Expression Try(Expression body, Expression otherwise) {
  return [=](Variables& variables) {
    try {
      return body(variables);
    } catch (const Arithmetic& error) {
      const Binding dividend(variables, "x", error.operand);
      return otherwise(variables);
    } catch (const std::out_of_range&) {
      if (variables.size() % 2 == 0) throw;
      return otherwise(variables) + 1;
    }
  };
}

Expression Loop(Expression body) {
  return [=](Variables& variables) {
    double sum = 0.5;
    for (int turn = 0; turn < 6; ++turn) {
      try {
        const Binding counter(variables, "y", turn);
        sum += static_cast<double>(body(variables) % 1000) / 4;
      } catch (const Break& exit) {
        return exit.value / 2 + static_cast<int64_t>(sum);
      } catch (const std::overflow_error&) {
        sum -= turn;
      }
    }
    return static_cast<int64_t>(sum);
  };
}

// Prefix notation: +ab, =x ab (a is x within b), ?ab (try a, else b), @a (loop) and !a (break).
class Parser {
 public:
  explicit Parser(std::string text) : text_(std::move(text)) {}

  Expression Whole() {
    Expression whole = Next();
    if (place_ != text_.size()) throw SyntaxError("the end", place_);
    return whole;
  }

 private:
  char Take() try { return text_.at(place_++); } catch (const std::out_of_range&) {
    std::throw_with_nested(SyntaxError("more", place_));
  }

  Expression Number() {
    const size_t end = text_.find(';', place_);
    if (end == std::string::npos) throw SyntaxError("a semicolon", place_);
    const int value = std::stoi(text_.substr(place_, end - place_));
    place_ = end + 1;
    return [value](Variables&) { return value; };
  }

  Expression Next() {
    const char head = Take();
    if (head == '#') return Number();
    if (head >= 'x' && head <= 'z')
      return [name = std::string(1, head)](Variables& variables) { return variables.at(name); };
    if (std::string("+-*/=?@!").find(head) == std::string::npos)
      throw SyntaxError("an expression", place_);
    const std::string name = head == '=' ? std::string(1, Take()) : "";
    const Expression a = Next();
    if (head == '@') return Loop(a);
    if (head == '!') return [a](Variables& variables) -> int64_t { throw Break{a(variables)}; };
    const Expression b = Next();
    if (head == '?') return Try(a, b);
    return [=](Variables& variables) {
      const int64_t first = a(variables);
      if (head != '=') return Apply(head, first, b(variables));
      const Binding binding(variables, name, first);
      return b(variables);
    };
  }

  const std::string text_;
  size_t place_ = 0;
};

std::string Script(uint32_t* random, int depth) {
  const uint32_t choice = NextRandom(random);
  if (depth == 0 && choice % 3 == 0) return std::string(1, "xxyz"[choice / 3 % 4]);
  if (depth == 0) return "#" + std::to_string(choice % 5 == 0 ? choice % 90000 : choice % 7) + ";";
  std::string text(1, "++--**/==???@@!"[choice % 15]);
  const bool has_two = text != "@" && text != "!";
  if (text == "=") text += "xyz"[choice / 15 % 3];
  text += Script(random, depth - 1);
  return has_two ? text + Script(random, static_cast<int>(choice / 64 % depth)) : text;
}

uint32_t Describe(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::nested_exception& outer) {
    return Mix(1, Describe(outer.nested_ptr()));
  } catch (const std::logic_error&) {
    return 2;  // Its words are the library's.
  } catch (const std::exception& error) {
    const std::string message = error.what();
    return MixBytes(3, message.data(), message.size());
  } catch (const Break& exit) {
    return Mix(4, static_cast<uint32_t>(exit.value));
  }
}

}  // namespace

int main(int argc, char** argv) {
  uint32_t random = 1;
  uint32_t results = 0;
  uint32_t errors = 0;
  for (int round = Scale(argc, argv); round > 0; --round) {
    std::vector<std::exception_ptr> failures;
    for (int number = 0; number < kScripts; ++number) {
      std::string script = Script(&random, 5);
      if (number % 5 == 0) script[NextRandom(&random) % script.size()] = "+#;x"[number / 5 % 4];
      Variables variables = {{"x", number}};
      try {
        results = Mix(results, static_cast<uint32_t>(Parser(script).Whole()(variables)));
      } catch (...) {
        failures.push_back(std::current_exception());
      }
      Require(live_bindings == 0 && variables.size() == 1, "each binding is undone");
    }
    Require(failures.size() > kScripts / 4, "many scripts fail");
    for (const std::exception_ptr& failure : failures) errors = Mix(errors, Describe(failure));
  }
  Report("results", results);
  Report("errors", errors);
}
