// A function of a few values, built for x86-64 and run on the interpreter.

#ifndef CHAINDAG_TESTS_BUILDER_COMPUTATION_H_
#define CHAINDAG_TESTS_BUILDER_COMPUTATION_H_

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "chaindag/codegen/extra_patterns.h"
#include "chaindag/testing/stages.h"
#include "chaindag/x86_64/backend.h"
#include "gtest/gtest.h"

namespace chaindag::testing {

inline std::unique_ptr<Backend> X86With(std::vector<std::string> features) {
  return x86_64::Entry()
      .create({.triple = "x86_64-linux-gnu", .features = std::move(features)})
      .value();
}

inline const Backend& PlainX86() {
  static const auto kBackend = X86With({});
  return *kBackend;
}

class Computation : public Stages {
 public:
  using Body = std::function<Value(Builder& builder, const Values& arguments)>;

  Computation(std::initializer_list<Type> parameters, Type result, const Body& body,
              const Backend& backend = PlainX86())
      : Stages({.backend = &backend, .signature = SignatureOf(parameters, result)}) {
    interpreter.Define("PSHUFD", [](const BitsList& in) {
      const auto pick = [&](int lane) {
        return in[0].Lane(32, in[1].AsUnsigned() >> 2 * lane & 3);
      };
      return BitsList{Bits::Vector(32, {pick(0), pick(1), pick(2), pick(3)})};
    });
    Values arguments;
    for (size_t i = 0; i < parameters.size(); ++i) arguments.push_back(builder.Argument(i));
    status_ = Return(body(builder, arguments));
  }

  // Its result, which must fit one register.
  Bits operator()(const BitsList& arguments) {
    EXPECT_EQ(status_, absl::OkStatus());
    const absl::StatusOr<BitsList> results = Interpret(arguments);
    EXPECT_EQ(results.status(), absl::OkStatus());
    return results.ok() ? results->at(0) : Bits();
  }
  std::vector<std::string> Selected() {
    EXPECT_EQ(Select(), absl::OkStatus());
    return Instructions();
  }
  std::string complaint() const { return std::string(status_.message()); }

 private:
  static Signature SignatureOf(std::initializer_list<Type> parameters, Type result) {
    Signature signature = {.results = {{result}}};
    for (const Type type : parameters) signature.parameters.push_back({type});
    return signature;
  }

  absl::Status status_;
};

inline constexpr Type kFourFloats = Type::Vector(f32, 4);
inline constexpr Type kFourWords = Type::Vector(i32, 4);

inline Bits Four(Bits a, Bits b, Bits c, Bits d) { return Bits::Vector(32, {a, b, c, d}); }

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTS_BUILDER_COMPUTATION_H_
