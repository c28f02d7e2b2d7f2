// A front end with no LLVM IR: a small language of signed words.
//
//     while b { rest = a - a / b * b;  a = b;  b = rest; }
//     labs(a)
//
// The arguments are a, b, c and d. Assigning to any other name declares it. A call goes to the
// function of that name, which takes words and returns one. The last formula is the result.
//
//     program   = {statement} formula
//     statement = name "=" formula ";" | "while" formula block | "if" formula block
//     block     = "{" {statement} "}"
//     formula   = sum ["<" sum]
//     sum       = product {("+" | "-") product}
//     product   = operand {("*" | "/") operand}
//     operand   = number | name | call | "-" operand | "(" formula ")"
//     call      = name "(" [formula {"," formula}] ")"

#ifndef EXPERIMENTS_FORMULA_H_
#define EXPERIMENTS_FORMULA_H_

#include "absl/strings/string_view.h"
#include "chaindag/builder/builder.h"

namespace experiments {

// Adds the program to a function of four words. An error goes to the builder's status.
chaindag::Value BuildFormula(absl::string_view text, chaindag::Builder& builder);

}  // namespace experiments

#endif  // EXPERIMENTS_FORMULA_H_
