#include "error_list.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "llvm/Support/Path.h"

namespace chaindag {
namespace {

// Whether one piece of text made both: a line in a loop or a multiclass, or a class of the
// description's own.
bool ShareSource(const llvm::SourceMgr& sources, const llvm::Record& a, const llvm::Record& b) {
  if (a.getLoc().front() == b.getLoc().front()) return true;
  return absl::c_any_of(a.getSuperClasses(), [&](const llvm::Record* parent) {
    return b.isSubClassOf(parent) &&
           !absl::StartsWith(PlaceOf(sources, parent->getLoc().front()), "machine.td:");
  });
}

}  // namespace

std::string PlaceOf(const llvm::SourceMgr& sources, llvm::SMLoc location) {
  const unsigned buffer = sources.FindBufferContainingLoc(location);
  if (buffer == 0) return "?";
  const llvm::StringRef path = sources.getMemoryBuffer(buffer)->getBufferIdentifier();
  return absl::StrCat(View(llvm::sys::path::filename(path)), ":",
                      sources.FindLineNumber(location, buffer));
}

void ErrorList::Add(const llvm::SourceMgr& sources, llvm::SMLoc location, absl::string_view cause) {
  const unsigned file = sources.FindBufferContainingLoc(location);
  errors_.push_back({.file = file,
                     .line = file != 0 ? sources.FindLineNumber(location, file) : 0,
                     .text = absl::StrCat(PlaceOf(sources, location), ": ",
                                          absl::StrReplaceAll(cause, {{"\n", "\\n"}}))});
}

void ErrorList::Add(const llvm::SourceMgr& sources, const llvm::Record& record,
                    absl::string_view cause) {
  const absl::string_view name = View(record.getName());
  std::string plain_cause = absl::StrReplaceAll(cause, {{name, ""}});
  for (Error& error : errors_) {
    if (error.cause != plain_cause || !ShareSource(sources, *error.records[0], record)) continue;
    if (!absl::c_linear_search(error.records, &record)) error.records.push_back(&record);
    return;
  }
  std::string text = record.isAnonymous() ? std::string(cause) : absl::StrCat(name, ": ", cause);
  if (const std::string outer = PlaceOf(sources, record.getLoc().back());
      outer != PlaceOf(sources, record.getLoc().front())) {
    absl::StrAppend(&text, " (instantiated at ", outer, ")");
  }
  Add(sources, record.getLoc().front(), text);
  errors_.back().cause = std::move(plain_cause);
  errors_.back().records = {&record};
}

absl::Status ErrorList::status() const {
  if (errors_.empty()) return absl::OkStatus();
  std::vector<const Error*> order;
  order.reserve(errors_.size());
  for (const Error& error : errors_) order.push_back(&error);
  std::ranges::sort(order, {}, [](const Error* error) {
    return std::pair(std::pair(error->file, error->line), error);
  });
  std::vector<std::string> lines;
  for (const Error* error : order) {
    if (lines.size() == kMostShown) {
      lines.push_back(absl::StrCat("and ", order.size() - kMostShown, " more"));
      break;
    }
    lines.push_back(error->text);
    if (const size_t count = error->records.size(); count > 1) {
      absl::StrAppend(&lines.back(), " (and in ", count - 1, " more record", count > 2 ? "s" : "",
                      " like it)");
    }
  }
  return absl::InvalidArgumentError(absl::StrJoin(lines, "\n"));
}

}  // namespace chaindag
