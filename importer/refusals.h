// What the IR can ask for and we cannot deliver. To ignore any of it would give code that links,
// and then breaks a convention or lacks a protection that its author counts on.
// known_requests.cc has the lists.

#ifndef CHAINDAG_IMPORTER_REFUSALS_H_
#define CHAINDAG_IMPORTER_REFUSALS_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "chaindag/builder/lowering_hooks.h"
#include "chaindag/codegen/backend.h"
#include "chaindag/target/target.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "type_map.h"

namespace chaindag::importer {

// "unsupported: `what`".
absl::Status Unsupported(absl::string_view what);
absl::Status UnsupportedType(const llvm::Type& type);

// As the IR spells it, on one line of bounded length.
std::string Spelling(const llvm::Value& value);
std::string Spelling(const llvm::Type& type);

// As the IR spells it. Empty for C's, and for one that we cannot name.
absl::string_view ConventionName(llvm::CallingConv::ID convention);

// Puts "in function @f: ", or the like, before the message of an error.
absl::Status Within(const llvm::GlobalValue& global, const absl::Status& status);

absl::Status CheckModule(const llvm::Module& module, const Backend& backend);
absl::Status CheckModuleFlag(const llvm::Module::ModuleFlagEntry& flag);
absl::Status CheckGlobal(const llvm::GlobalValue& global, const Target& target);
absl::Status CheckDefinition(const llvm::Function& function, const LoweringHooks& hooks);
absl::Status CheckCall(const llvm::CallBase& call, const LoweringHooks& hooks);
// For FunctionOptions::handler.
uint8_t HandlerKindOf(const llvm::Function& function, const LoweringHooks& hooks);
absl::Status CheckParameter(TypeMap& types, llvm::AttributeSet attributes);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_REFUSALS_H_
