#include "program/code.h"

#include <algorithm>

namespace chaindag::selftest {

Code::Code(Compiler& compiler)
    : compiler_(compiler),
      pointer_(compiler.target().pointer_type()),
      on_stack_{.align = std::min(pointer_.bytes(), compiler.target().convention().stack_align)} {}

SymbolId Code::Function(const char* name, size_t parameters, Body body) {
  const SymbolId symbol =
      compiler_.module().Add({name, Symbol::Kind::kFunction, Symbol::Linkage::kInternal});
  b_ = &compiler_.BeginFunction(symbol, SignatureFor(parameters), {.unwind_tables = false});
  body();
  status_.Update(compiler_.EndFunction());
  return symbol;
}

Signature Code::SignatureFor(size_t parameters) const {
  Signature signature = {.results = {{pointer_}}};
  signature.parameters.assign(parameters, {pointer_});
  return signature;
}

Value Code::Call(Builder::Callee callee, absl::Span<const Value> arguments) {
  return b_->Call(callee, SignatureFor(arguments.size()), arguments)[0];
}

void Code::If(Value condition, Body body) {
  const BlockId then = b_->AddBlock();
  const BlockId after = b_->AddBlock();
  b_->Branch(condition, then, after);
  b_->BeginBlock(then);
  body();
  if (b_->dag().current_block()) b_->Branch(after);
  b_->BeginBlock(after);
}

void Code::While(absl::FunctionRef<Value()> condition, Body body) {
  const BlockId head = b_->AddBlock();
  b_->Branch(head);
  b_->BeginBlock(head);
  If(condition(), [&] {
    body();
    b_->Branch(head);
  });
}

Value Code::Variable(Value first) {
  const Value address = b_->Alloca(pointer_.bytes(), on_stack_.align).address;
  Set(address, first);
  return address;
}

Value Code::Advance(Value variable, int64_t by) {
  const Value old = Get(variable);
  Set(variable, b_->Add(old, by));
  return old;
}

}  // namespace chaindag::selftest
