// Times each of the DAG's stages on one x86-64 block, by chain policy and number of statements.
//
// The block mixes sums of plain and volatile loads, stores, and updates with a store or a volatile
// load in their middle, over a few globals and one unknown pointer.

#include <cstdint>
#include <memory>
#include <random>

#include "chaindag/benchmark/suite.h"
#include "chaindag/x86_64/backend.h"

namespace chaindag {
namespace {

class MixedBlock {
 public:
  explicit MixedBlock(bench::Block& block) : block_(block), builder_(block.builder) {}

  Value Build() {
    Value sum = builder_.Argument(1);
    for (int64_t i = 0; i < block_.size; ++i) sum = Statement(sum);
    return sum;
  }

 private:
  static constexpr size_t kGlobals = 8;

  Value Address() {
    const auto offset = static_cast<int64_t>(block_.word.bytes() * (random_() % 4));
    if (random_() % 8 == 0) return builder_.Add(builder_.Argument(0), offset);
    return block_.Global(random_() % kGlobals, offset);
  }

  Value LoadVolatile() { return builder_.Load(block_.word, Address(), Volatile()); }

  Value Statement(Value sum) {
    const Value address = Address();
    const Value loaded = builder_.Load(block_.word, address);
    switch (random_() % 5) {
      case 0:
        return builder_.Xor(sum, builder_.Sub(LoadVolatile(), loaded));
      case 1:
        builder_.Store(sum, Address());
        builder_.Store(builder_.Add(loaded, sum), address);
        return sum;
      case 2:
        builder_.Store(loaded, Address());
        return sum;
      case 3:
        builder_.Store(builder_.Add(loaded, LoadVolatile()), address);
        return sum;
      default:
        return builder_.Add(sum, loaded);
    }
  }

  bench::Block& block_;
  Builder& builder_;
  std::minstd_rand random_;
};

}  // namespace
}  // namespace chaindag

int main(int argc, char** argv) {
  namespace bench = chaindag::bench;
  const std::unique_ptr<chaindag::Backend> backend =
      chaindag::x86_64::Entry().create({.triple = "x86_64-pc-linux-gnu"}).value();
  const auto build = [](bench::Block& block) { return chaindag::MixedBlock(block).Build(); };

  bench::Suite suite(argc, argv);
  suite.Add("mixed", *backend, bench::FromLambda(build),
            {.chains = bench::AllChains(), .sizes = {2, 16, 128, 1024}});
  return suite.Run();
}
