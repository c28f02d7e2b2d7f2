// Tells the author of a description what it lacks, before a program finds out.
//
// Each lack comes with a pattern to write, in the description's own names:
//
//     brcc, such as
//       def BRANCH : Instr<(outs), (ins cond:$cc, GR:$a, GR:$b, bb:$to), "b$cc $a, $b, $to",
//                          [(brcc cond:$cc, (cmp GR:$a, GR:$b), bb:$to)]>;

#ifndef CHAINDAG_TARGET_ESSENTIALS_H_
#define CHAINDAG_TARGET_ESSENTIALS_H_

#include <string>

#include "absl/status/status.h"
#include "chaindag/target/target.h"

namespace chaindag {

// What ordinary programs need, the builder cannot make from anything else, and no pattern mentions.
// It is several lines, or empty if nothing is lacking. A description that is not finished may still
// compile some programs, so this is no error.
std::string MissingEssentials(const TargetTables& tables);

// An error if the machine cannot jump or cannot return. No compiler works without those.
absl::Status CheckEssentials(const Target& target);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_ESSENTIALS_H_
