#include <iostream>

#include "chaindag/jit/jit.h"
#include "chaindag/x86_64/backend.h"

int main() {
  using namespace chaindag;  // NOLINT(google-build-using-namespace)
  const auto backend = x86_64::Entry().create({.triple = "x86_64-linux-gnu"}).value();
  Compiler compiler(*backend, {.file_type = FileType::kObject});

  // int sum(int* p, volatile int* q) { return *p + *q; }
  const SymbolId sum = compiler.module().Add({.name = "sum", .kind = Symbol::Kind::kFunction});
  Builder& builder =
      compiler.BeginFunction(sum, {.parameters = {{i64}, {i64}}, .results = {{i32}}});
  const Value plain = builder.Load(i32, builder.Argument(0));
  const Value device = builder.Load(i32, builder.Argument(1), Volatile());
  builder.Return({builder.Add(plain, device)});

  Jit jit;
  absl::Status status = compiler.EndFunction();
  if (status.ok()) status = jit.Add(compiler).status();
  if (!status.ok()) {
    std::cerr << status << '\n';
    return 1;
  }
  int a = 40;
  int b = 2;
  std::cout << jit.Lookup<int(int*, volatile int*)>("sum").value()(&a, &b) << '\n';  // 42
}
