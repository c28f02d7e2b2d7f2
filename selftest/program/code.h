// A little language on top of the builder, in which every variable, argument and result is a word
// as wide as a pointer.

#ifndef CHAINDAG_SELFTEST_PROGRAM_CODE_H_
#define CHAINDAG_SELFTEST_PROGRAM_CODE_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "chaindag/codegen/compiler.h"

namespace chaindag::selftest {

class Code {
 protected:
  using Body = absl::FunctionRef<void()>;

  explicit Code(Compiler& compiler);

  // Compiles it. An error goes to `status_`.
  SymbolId Function(const char* name, size_t parameters, Body body);
  Signature SignatureFor(size_t parameters) const;
  Value Call(Builder::Callee callee, absl::Span<const Value> arguments);
  void Return(Value value) { b_->Return({value}); }

  // A body may end in a return.
  void If(Value condition, Body body);
  void While(absl::FunctionRef<Value()> condition, Body body);

  Value Word(int64_t number) { return b_->Constant(pointer_, number); }
  Value Same(Value a, Value b) { return b_->Compare(Cond::kEq, a, b); }
  Value Differ(Value a, Value b) { return b_->Compare(Cond::kNe, a, b); }

  Value Variable(Value first);
  Value Get(Value variable) { return b_->Load(pointer_, variable, on_stack_); }
  void Set(Value variable, Value value) { b_->Store(value, variable, on_stack_); }
  // Returns the old value.
  Value Advance(Value variable, int64_t by);

  Compiler& compiler_;
  const Type pointer_;
  const Access on_stack_;
  Builder* b_ = nullptr;  // For the function that is being built.
  absl::Status status_;
};

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROGRAM_CODE_H_
