// Everything that IR can ask for beside its instructions, and what we do about it.
//
// What is on no list is refused, so a request that a later LLVM adds is never dropped in silence.
// The exception is names that a front end makes up for itself, which LLVM's back end ignores too.

#ifndef CHAINDAG_IMPORTER_KNOWN_REQUESTS_H_
#define CHAINDAG_IMPORTER_KNOWN_REQUESTS_H_

#include <cstdint>

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Attributes.h"

namespace chaindag::importer {

enum class Verdict : uint8_t {
  kUnknown,
  kImplemented,
  kHarmless,  // Code that ignores it is still all that was asked for. Each list says why.
  kRefused,
};

inline bool IsAccepted(Verdict verdict) {
  return verdict == Verdict::kImplemented || verdict == Verdict::kHarmless;
}

// Of a function, a call, a parameter or a result.
Verdict VerdictOnAttribute(llvm::Attribute::AttrKind kind);
// The same for one in quotes, which a global variable may have too.
Verdict VerdictOnStringAttribute(llvm::StringRef name);
// A kind of metadata that is attached to a function or a global variable.
Verdict VerdictOnAttachment(llvm::StringRef kind);
Verdict VerdictOnNamedMetadata(llvm::StringRef name);
Verdict VerdictOnModuleFlag(llvm::StringRef name);
// A global variable whose name begins with "llvm.".
Verdict VerdictOnSpecialGlobal(llvm::StringRef name);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_KNOWN_REQUESTS_H_
