// A GoogleTest fixture for experiments with DAGs. docs/experiments.md is the guide.
//
//     class VolatileChainTest : public DagTest {
//      protected:
//       VolatileChainTest() : DagTest({.chain = ChainKind::kVolatile}) {}
//     };

#ifndef CHAINDAG_TESTING_FIXTURE_H_
#define CHAINDAG_TESTING_FIXTURE_H_

#include "chaindag/testing/matchers.h"
#include "chaindag/testing/stages.h"
#include "gtest/gtest.h"

namespace chaindag::testing {

class DagTest : public ::testing::Test, public Stages {
 protected:
  explicit DagTest(const StageOptions& options = {}) : Stages(options) {}
};

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTING_FIXTURE_H_
