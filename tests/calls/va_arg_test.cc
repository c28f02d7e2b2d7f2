// Builder::VaArg finds each variable argument where the convention's caller puts it.

#include <vector>

#include "backends.h"
#include "chaindag/codegen/forwarding_backend.h"
#include "chaindag/testing/stages.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag::testing {
namespace {

using ::testing::ElementsAre;

constexpr uint64_t kList = 0x4000;
constexpr uint64_t kStack = 0x5000;
constexpr uint64_t kSaved = 0x6000;

// A function that takes one argument from a va_list, and returns it.
class Fetch : public Stages {
 public:
  Fetch(const Backend* backend, Type type)
      : Stages({.backend = backend,
                .signature = Signature{.parameters = {{backend->target().pointer_type()}},
                                       .results = {{type}}}}) {
    EXPECT_EQ(Return(builder.VaArg(builder.Argument(0), type)), absl::OkStatus());
  }

  // Writes words, from `address` on.
  void Put(uint64_t address, const std::vector<uint64_t>& words) {
    for (size_t i = 0; i < words.size(); ++i)
      interpreter.Write(address + i * word.bytes(), word.bytes(), words[i]);
  }
  BitsList Next() {
    const absl::StatusOr<BitsList> parts = Interpret({kList});
    EXPECT_EQ(parts.status(), absl::OkStatus());
    return parts.value_or(BitsList());
  }
};

TEST(VaArgTest, DefaultWalksAlongTheSlots) {
  Fetch fetch(&TestBackend(), i32);
  fetch.Put(kList, {kStack});
  fetch.Put(kStack, {1, 2, 3, 4});
  EXPECT_THAT(fetch.Next(), ElementsAre(1, 2));
  EXPECT_THAT(fetch.Next(), ElementsAre(3, 4));
}

TEST(VaArgTest, DefaultPassesOverAllOfAPromotedArgument) {
  struct Promoting : ForwardingBackend {
    explicit Promoting(const TargetTables& tables)
        : ForwardingBackend(TestBackend()), own(tables) {}
    const Target& target() const override { return own; }
    Target own;
  };
  TargetTables tables = TestBackend().target().tables();
  tables.convention.promote_to = i32;
  const Promoting backend(tables);
  Fetch fetch(&backend, i16);
  fetch.Put(kList, {kStack});
  fetch.Put(kStack, {1, 2, 3, 4});
  EXPECT_EQ(fetch.Next().at(0), 1);
  EXPECT_EQ(fetch.Next().at(0), 3);
}

TEST(VaArgTest, CortexMAlignsADoubleword) {
  Fetch fetch(CortexM3(), i64);
  fetch.Put(kList, {kStack + 4});
  fetch.Put(kStack, {1, 2, 3, 4});
  EXPECT_THAT(fetch.Next(), ElementsAre(3, 4));
}

TEST(VaArgTest, CortexMTakesAWordForEachNarrowLane) {
  Fetch fetch(CortexM3(), Type::Vector(i16, 2));
  fetch.Put(kList, {kStack});
  fetch.Put(kStack, {1, 2, 3, 4});
  EXPECT_THAT(fetch.Next(), ElementsAre(1, 2));
  EXPECT_THAT(fetch.Next(), ElementsAre(3, 4));
}

// On x86-64 the list begins with the offset of the next saved register. The sixth is the last.
TEST(VaArgTest, X86GoesFromTheLastRegisterToTheStack) {
  Fetch fetch(X86(), i64);
  fetch.Put(kList, {40, kStack, kSaved});
  fetch.Put(kSaved + 40, {1});
  fetch.Put(kStack, {2, 3});
  EXPECT_THAT(fetch.Next(), ElementsAre(1));
  EXPECT_THAT(fetch.Next(), ElementsAre(2));
  EXPECT_THAT(fetch.Next(), ElementsAre(3));
}

TEST(VaArgTest, X86NeverDividesAnInt128) {
  Fetch fetch(X86(), i128);
  fetch.Put(kList, {40, kStack + 8, kSaved});
  fetch.Put(kStack, {1, 2, 3, 4});
  EXPECT_THAT(fetch.Next(), ElementsAre(3, 4));
}

TEST(VaArgTest, X86DividesOtherWideIntegers) {
  Fetch fetch(X86(), Type::Integer(96));
  fetch.Put(kList, {40, kStack, kSaved});
  fetch.Put(kSaved + 40, {1});
  fetch.Put(kStack, {2});
  EXPECT_THAT(fetch.Next(), ElementsAre(1, 2));
}

// On s390x the list begins with the number of registers used. The fifth is the last.
TEST(VaArgTest, S390xGoesFromTheLastRegisterToTheStack) {
  Fetch fetch(S390x(), i64);
  fetch.Put(kList, {4, 0, kStack, kSaved});
  fetch.Put(kSaved + 48, {1});
  fetch.Put(kStack, {2});
  EXPECT_THAT(fetch.Next(), ElementsAre(1));
  EXPECT_THAT(fetch.Next(), ElementsAre(2));
}

}  // namespace
}  // namespace chaindag::testing
