// The personality line, and an invoke's clauses, in both directions:
//
//     personality @__gxx_personality_v0 [@_ZTIi, null]
//     bb.0: -> bb.2, bb.1 {invoke [catch @_ZTIi, filter [@_ZTIi], catch null, cleanup]}

#ifndef CHAINDAG_DAG_TEXT_EXCEPTIONS_H_
#define CHAINDAG_DAG_TEXT_EXCEPTIONS_H_

#include <string>

#include "chaindag/dag/exceptions.h"
#include "declarations.h"
#include "node_printer.h"
#include "scanner.h"

namespace chaindag::text {

// Empty if there is no personality.
std::string PersonalityLine(const ExceptionInfo& info, SymbolSpeller& symbols);
std::string ClausesText(const Clauses& clauses, SymbolSpeller& symbols);

// False, with nothing read, if the line is another kind: a node may be named "personality".
bool ReadPersonalityLine(Scanner& in, Declarations& declarations, ExceptionInfo& info);
Clauses ReadClauses(Scanner& in, Declarations& declarations);

}  // namespace chaindag::text

#endif  // CHAINDAG_DAG_TEXT_EXCEPTIONS_H_
