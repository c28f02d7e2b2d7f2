// Lets a description keep a name of its own that the vocabulary has since taken.
//
// TableGen allows one class, and one global variable, of each name. So the description's is
// renamed as its files are read:
//
//     class WithOffset<int n> : Operand;    =>    class WithOffset_own<int n> : Operand;
//
// A `def` needs no help, because the vocabulary's newer nodes are variables, which it hides.

#ifndef CHAINDAG_TARGET_READER_OWN_NAMES_H_
#define CHAINDAG_TARGET_READER_OWN_NAMES_H_

#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"

namespace chaindag {

class OwnNames {
 public:
  // Notes the names that `text` declares, even if it was renamed before. Returns it with every
  // name noted so far renamed. The vocabulary itself comes back as it is.
  std::string Rename(absl::string_view text);
  // Counts this name among those that are taken. Returns false if it was already.
  bool Reserve(absl::string_view name) { return reserved_.emplace(name).second; }
  size_t size() const { return names_.size(); }

 private:
  absl::flat_hash_set<std::string> reserved_;
  absl::flat_hash_set<std::string> names_;
  absl::flat_hash_set<std::string> multiclasses_;  // Among those.
};

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_OWN_NAMES_H_
