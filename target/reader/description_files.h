// Runs TableGen's parser, and keeps the text of every file that it reads.
//
// The tables carry that text, so a description can be read again, with more records after it, by
// a program that is far from the files. The parser opens files in a fixed order, so the second
// reading needs no paths: it is handed the texts one after another.

#ifndef CHAINDAG_TARGET_READER_DESCRIPTION_FILES_H_
#define CHAINDAG_TARGET_READER_DESCRIPTION_FILES_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "records.h"

namespace chaindag {

// Parses the first of `given`. Its includes, at any depth, are the rest of `given` in turn, and
// after those are looked for in `directories`. To include one of `given` again has no effect.
// It goes on past names that nothing defines, and leaves their errors in `parsed`.
absl::Status ParseFiles(absl::Span<const DescriptionFile> given,
                        absl::Span<const std::string> directories, ParsedFiles& parsed);

// All that was parsed, in a form that ParseFiles takes.
absl::Span<const DescriptionFile> KeepFiles(const ParsedFiles& parsed, OwnedTables& out);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_DESCRIPTION_FILES_H_
