// Points an author who knows LLVM's TableGen from its spellings to ours.

#ifndef CHAINDAG_TARGET_READER_LLVM_SPELLINGS_H_
#define CHAINDAG_TARGET_READER_LLVM_SPELLINGS_H_

#include <string>

#include "absl/strings/string_view.h"

namespace chaindag {

// Each gives the words to append to an error, from "; " on, or nothing.

// For an error of TableGen's parser, such as a name, class, field or file that it does not know.
// `line` is the text of the line that it is about.
std::string AdviceOnParserError(absl::string_view message, absl::string_view line);
// For a node that has the wrong number of operands.
std::string AdviceOnOperands(absl::string_view node);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_LLVM_SPELLINGS_H_
