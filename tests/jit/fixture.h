// A JIT, and short ways to make its modules.

#ifndef CHAINDAG_TESTS_JIT_FIXTURE_H_
#define CHAINDAG_TESTS_JIT_FIXTURE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "chaindag/jit/jit.h"
#include "chaindag/x86_64/backend.h"
#include "gmock/gmock.h"

namespace chaindag {

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

MATCHER_P2(FailsWith, code, text, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).code() == code && StatusOf(arg).message().find(text) != std::string::npos;
}

class JitTest : public ::testing::Test {
 protected:
  // The tests' functions have this type, unless they say otherwise.
  using Function = int64_t(int64_t);
  using Body = std::function<Value(Builder&, Module&)>;
  static Signature Unary() { return {.parameters = {{i64}}, .results = {{i64}}}; }

  // The JIT prints nothing, whatever happens.
  void SetUp() override { ::testing::internal::CaptureStderr(); }
  void TearDown() override { EXPECT_EQ(::testing::internal::GetCapturedStderr(), ""); }

  static SymbolId Compile(Compiler& compiler, Symbol symbol, const Body& body,
                          const FunctionOptions& options = {}) {
    symbol.kind = Symbol::Kind::kFunction;
    const SymbolId function = compiler.module().Add(std::move(symbol));
    Builder& builder = compiler.BeginFunction(function, Unary(), options);
    builder.Return({body(builder, compiler.module())});
    EXPECT_THAT(compiler.EndFunction(), IsOk());
    return function;
  }

  static Body Adds(int64_t amount) {
    return [=](Builder& builder, Module&) { return builder.Add(builder.Argument(0), amount); };
  }
  // callee(x) + 1
  static Body Calls(const std::string& callee) {
    return [=](Builder& builder, Module& module) {
      return builder.Add(
          builder.Call(module.LibraryFunction(callee), Unary(), {builder.Argument(0)})[0], 1);
    };
  }
  static Body AddressOf(const Symbol& symbol) {
    return
        [=](Builder& builder, Module& module) { return builder.GlobalAddress(module.Add(symbol)); };
  }

  Compiler NewCompiler() const { return Compiler(*backend, {.file_type = FileType::kObject}); }

  // A module of one function.
  absl::StatusOr<Jit::ModuleId> Add(const std::string& name, const Body& body) {
    Compiler compiler = NewCompiler();
    Compile(compiler, {.name = name}, body);
    return jit.Add(compiler);
  }
  std::string Object(const std::string& assembly) const {
    return Assemble(backend->object_target(), assembly).value();
  }
  absl::StatusOr<Jit::ModuleId> AddAssembly(const std::string& assembly) {
    return jit.AddObject(Object(assembly));
  }
  int64_t Call(const std::string& name, int64_t argument = 0) const {
    return jit.Lookup<Function>(name).value()(argument);
  }

  std::unique_ptr<Backend> backend = x86_64::Entry().create({.triple = "x86_64-linux-gnu"}).value();
  Jit jit;
};

}  // namespace chaindag

#endif  // CHAINDAG_TESTS_JIT_FIXTURE_H_
