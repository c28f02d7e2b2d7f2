// Times each stage on a block from a lambda, on DAG text, and on a file of IR.

#include <cstdint>
#include <memory>

#include "chaindag/benchmark/suite.h"
#include "chaindag/x86_64/backend.h"

namespace bench = chaindag::bench;
using chaindag::Value;

constexpr char kUpdate[] = R"(
function @update
bb.0:
  count: i32 = load t0, @count
  status: i32 = load<volatile> t0, @status
  sum: i32 = add count, status
  result = CopyToReg<$RAX> sum
  ret status:1, result
)";

int main(int argc, char** argv) {
  const std::unique_ptr<chaindag::Backend> backend =
      chaindag::x86_64::Entry().create({.triple = "x86_64-pc-linux-gnu"}).value();
  bench::Suite suite(argc, argv);

  // Adds a device's register to each of `size` variables.
  const auto poll = [](bench::Block& block) {
    chaindag::Builder& builder = block.builder;
    for (int64_t i = 0; i < block.size; ++i) {
      const Value total = builder.Load(block.word, block.Global(i));
      const Value device = builder.Load(block.word, builder.Argument(0), chaindag::Volatile());
      builder.Store(builder.Add(total, device), block.Global(i));
    }
    return builder.Argument(1);
  };
  suite.Add("poll", *backend, bench::FromLambda(poll),
            {.chains = bench::AllChains(), .sizes = {16, 256}});

  suite.Add("update", *backend, bench::FromDagText(kUpdate), {.steps = {bench::Step::kSelect}});
  suite.Add("checksum", *backend, bench::FromIrFile(SOURCE_DIR "/checksum.ll"));
  return suite.Run();
}
