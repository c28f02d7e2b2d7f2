// A reload folds only into an address mode that can reach the stack.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "chaindag/codegen/compiler.h"
#include "chaindag/codegen/forwarding_backend.h"
#include "gtest/gtest.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

class Frameless final : public ForwardingBackend, SelectionHooks {
 public:
  Frameless() : ForwardingBackend(TestBackend()) {}
  const SelectionHooks& selection() const override { return *this; }

 private:
  bool IsLegalAddress(uint8_t mode, const Address& address) const override {
    return !address.frame && base().selection().IsLegalAddress(mode, address);
  }
};

uint64_t FoldedReloads(const Backend& backend) {
  Compiler compiler(backend);
  Builder& builder =
      compiler.BeginFunction(compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
                             {.parameters = {{i16}}, .results = {{i16}}});
  std::vector<Value> live(12);
  for (Value& value : live) value = builder.Load(i16, builder.Argument(0), Volatile());
  const BlockId next = builder.AddBlock();
  builder.Branch(next);
  builder.BeginBlock(next);
  Value sum = builder.Argument(0);
  for (const Value value : live) sum = builder.Add(sum, value);
  builder.Return({sum});
  EXPECT_EQ(compiler.EndFunction(), absl::OkStatus());
  const std::vector<Statistic> statistics = compiler.statistics();
  return std::ranges::find(statistics, "folded reloads", &Statistic::name)->value;
}

TEST(ReloadTest, FoldsOnlyWhereTheModeTakesAStackObject) {
  EXPECT_GT(FoldedReloads(TestBackend()), 0);
  EXPECT_EQ(FoldedReloads(Frameless()), 0);
}

}  // namespace
}  // namespace chaindag::test_machine
