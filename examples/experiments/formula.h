// A front end with no LLVM IR: formulas over the signed words a, b, c and d.
//
//     formula = sum ["<" sum]
//     sum     = product {("+" | "-") product}
//     product = operand {("*" | "/") operand}
//     operand = number | "a" | "b" | "c" | "d" | "-" operand | "(" formula ")"

#ifndef EXPERIMENTS_FORMULA_H_
#define EXPERIMENTS_FORMULA_H_

#include "absl/strings/string_view.h"
#include "chaindag/builder/builder.h"

namespace experiments {

// Adds the formula to a function of four words. An error goes to the builder's status.
chaindag::Value BuildFormula(absl::string_view text, chaindag::Builder& builder);

}  // namespace experiments

#endif  // EXPERIMENTS_FORMULA_H_
