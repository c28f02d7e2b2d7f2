// Loop strength reduction: replaces the arithmetic of a loop's addresses with pointers that step.
//
//     i = 0                              p = a;  left = n
//     do {                               do {
//       sum += load a + i * 12             sum += load p;  p += 12
//     } while (++i != n)                 } while (--left != 0)
//
// Each innermost loop is surveyed (survey.h), given a plan (plan.h) and rewritten (rewriter.h).
// Only values of the pointers' type take part, and their arithmetic wraps around in the new code as
// it did in the old. So no promise about overflow is needed.

#ifndef CHAINDAG_CODEGEN_LOOPS_STRENGTH_REDUCTION_H_
#define CHAINDAG_CODEGEN_LOOPS_STRENGTH_REDUCTION_H_

#include <memory>

#include "chaindag/codegen/backend.h"
#include "chaindag/dag/dag.h"
#include "chaindag/dag/source_map.h"

namespace chaindag {

class StrengthReduction {
 public:
  StrengthReduction(Dag& dag, const Backend& backend);
  ~StrengthReduction();

  // Nodes may get new ids. If there is a source map, it follows them.
  void Run(bool for_size, SourceMap* source);

 private:
  struct Steps;
  std::unique_ptr<Steps> steps_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_LOOPS_STRENGTH_REDUCTION_H_
