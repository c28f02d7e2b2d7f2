// calc FORMULA: writes x86-64 assembly for `long formula(long a, long b, long c, long d)`.

#include <iostream>
#include <string>

#include "chaindag/codegen/compiler.h"
#include "chaindag/dag/status.h"
#include "chaindag/x86_64/backend.h"
#include "formula.h"

namespace {

using chaindag::i64;

absl::StatusOr<std::string> Compile(absl::string_view text) {
  const auto backend = chaindag::x86_64::Entry().create({.triple = "x86_64-unknown-linux-gnu"});
  CHAINDAG_RETURN_IF_ERROR(backend.status());
  chaindag::Compiler compiler(**backend);
  const chaindag::SymbolId formula =
      compiler.module().Add({.name = "formula", .kind = chaindag::Symbol::Kind::kFunction});
  chaindag::Builder& builder = compiler.BeginFunction(
      formula, {.parameters = {{i64}, {i64}, {i64}, {i64}}, .results = {{i64}}});
  builder.Return({experiments::BuildFormula(text, builder)});
  CHAINDAG_RETURN_IF_ERROR(compiler.EndFunction());
  return compiler.Finish();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: calc FORMULA\n";
    return 2;
  }
  const absl::StatusOr<std::string> assembly = Compile(argv[1]);
  if (!assembly.ok()) {
    std::cerr << "calc: error: " << assembly.status().message() << "\n";
    return 1;
  }
  std::cout << *assembly;
  return 0;
}
