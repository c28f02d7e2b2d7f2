// The words that the text form and the drawing share.

#ifndef CHAINDAG_DAG_NODE_TEXT_H_
#define CHAINDAG_DAG_NODE_TEXT_H_

#include <string>

#include "chaindag/dag/print.h"

namespace chaindag {

// The opcode with its payload, such as "load<load 4, align 4>".
std::string NodeTitle(const Dag& dag, const Node& node, const TargetNames& names);
// Such as "i32,ch".
std::string ResultTypes(const Dag& dag, const Node& node);

}  // namespace chaindag

#endif  // CHAINDAG_DAG_NODE_TEXT_H_
