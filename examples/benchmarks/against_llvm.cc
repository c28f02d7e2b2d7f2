// Times chaindag, SelectionDAG, GlobalISel and FastISel on each file of IR that it is given.

#include <memory>
#include <string>

#include "chaindag/benchmark/llvm_baseline.h"
#include "chaindag/x86_64/backend.h"

namespace bench = chaindag::bench;

int main(int argc, char** argv) {
  const std::unique_ptr<chaindag::Backend> backend =
      chaindag::x86_64::Entry().create({.triple = "x86_64-pc-linux-gnu"}).value();
  bench::Suite suite(argc, argv);
  for (const std::string& file : suite.TakeArguments())
    bench::AddLlvmBaseline(suite, file, *backend, bench::FromIrFile(file));
  return suite.Run();
}
