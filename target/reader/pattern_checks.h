// Finds patterns that are well typed and would still give wrong code:
//
//     (add GR:$a, addr:$m)                        the load is missing
//     Pat<(add GR:$a, GR:$b), (ADD $a, $a)>       $b is lost
//     Pat<(add GR:$a, imm:$c), (ADDI $a, $c)>     $c may not fit ADDI
//     (EXTRACT_SUBREG $a, hi)                     $a has no such part

#ifndef CHAINDAG_TARGET_READER_PATTERN_CHECKS_H_
#define CHAINDAG_TARGET_READER_PATTERN_CHECKS_H_

#include <vector>

#include "absl/types/span.h"
#include "pattern_order.h"
#include "records.h"

namespace chaindag {

// Reports each such pattern, and removes its forms. The instructions must have learnt from their
// patterns what they are.
void CheckPatterns(Records& records, absl::Span<const InstrDesc> instructions,
                   std::vector<PatternForm>& forms);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_PATTERN_CHECKS_H_
