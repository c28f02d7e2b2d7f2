// The errors of one reading, as one message with a line for each, in the order of the text.
//
// A mistake in a class or a multiclass shows in every record that is made from it. It is told once:
//
//     rv32.td:49: ADD: there is no operand $c (and in 18 more records like it)

#ifndef CHAINDAG_TARGET_READER_ERROR_LIST_H_
#define CHAINDAG_TARGET_READER_ERROR_LIST_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/SMLoc.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Record.h"

namespace chaindag {

inline absl::string_view View(llvm::StringRef text) { return {text.data(), text.size()}; }

// "file.td:12".
std::string PlaceOf(const llvm::SourceMgr& sources, llvm::SMLoc location);

class ErrorList {
 public:
  static constexpr size_t kMostShown = 20;

  // For the parser's errors, which have no record.
  void Add(const llvm::SourceMgr& sources, llvm::SMLoc location, absl::string_view cause);
  void Add(const llvm::SourceMgr& sources, const llvm::Record& record, absl::string_view cause);

  bool empty() const { return errors_.empty(); }
  absl::Status status() const;

 private:
  struct Error {
    unsigned file = 0;
    unsigned line = 0;
    std::string text;
    std::string cause;  // Without the record's name.
    std::vector<const llvm::Record*> records;
  };

  std::vector<Error> errors_;
};

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_ERROR_LIST_H_
