// The table of names, and the lives of the modules. link.cc puts each one in memory.

#include "chaindag/jit/jit.h"

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "link.h"
#include "llvm/BinaryFormat/ELF.h"

namespace chaindag {

struct Jit::State {
  void Unload(ModuleId id) {
    const std::unique_ptr<jit::LoadedModule> module = std::move(modules.extract(id).mapped());
    for (const auto& [name, definition] : module->exports) symbols.erase(name);
    module->Stop();
    for (const std::string& name : module->imports) --symbols.at(name).users;
  }

  std::recursive_mutex mutex;  // A module's constructors and destructors may call the JIT.
  jit::SymbolTable symbols;
  std::map<ModuleId, std::unique_ptr<jit::LoadedModule>> modules;
  uint64_t added = 0;
};

Jit::Jit() : state_(std::make_unique<State>()) {}

Jit::~Jit() {
  while (!state_->modules.empty()) state_->Unload(state_->modules.rbegin()->first);
}

absl::StatusOr<Jit::ModuleId> Jit::Add(Compiler& compiler) {
  absl::StatusOr<std::string> file = compiler.Finish();
  if (file.ok() && !absl::StartsWith(*file, llvm::ELF::ElfMagic))
    file = Assemble(compiler.backend().object_target(), *file);
  if (!file.ok()) return file.status();
  return AddObject(*file);
}

absl::StatusOr<Jit::ModuleId> Jit::AddObject(absl::string_view object) {
  const std::lock_guard lock(state_->mutex);
  absl::StatusOr<std::unique_ptr<jit::LoadedModule>> linked = jit::Link(object, state_->symbols);
  if (!linked.ok()) return linked.status();
  const ModuleId id{++state_->added};
  const jit::LoadedModule& module = *(state_->modules[id] = *std::move(linked));
  for (const std::string& name : module.imports) ++state_->symbols.at(name).users;
  state_->symbols.insert(module.exports.begin(), module.exports.end());
  module.Start();
  return id;
}

absl::Status Jit::Remove(ModuleId module) {
  const std::lock_guard lock(state_->mutex);
  const auto found = state_->modules.find(module);
  if (found == state_->modules.end()) return absl::NotFoundError("the JIT has no such module");
  for (const auto& [name, definition] : found->second->exports) {
    if (state_->symbols.at(name).users == 0) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("a later module uses @", name, ", and must be removed first"));
  }
  state_->Unload(module);
  return absl::OkStatus();
}

absl::Status Jit::DefineAddress(absl::string_view name, uintptr_t address, bool is_function) {
  if (name.empty()) return absl::InvalidArgumentError("a symbol needs a name");
  if (address == 0) return absl::InvalidArgumentError(absl::StrCat("@", name, " is given null"));
  const std::lock_guard lock(state_->mutex);
  const jit::Definition definition = {llvm::orc::ExecutorAddr(address), is_function};
  if (state_->symbols.try_emplace(name, definition).second) return absl::OkStatus();
  return absl::AlreadyExistsError(absl::StrCat("@", name, " is defined already"));
}

absl::StatusOr<void*> Jit::LookupAddress(absl::string_view name, bool is_function) const {
  const std::lock_guard lock(state_->mutex);
  const auto found = state_->symbols.find(name);
  if (found == state_->symbols.end()) {
    return absl::NotFoundError(
        absl::StrCat("no module defines @", name, ", or else it is internal or hidden"));
  }
  if (found->second.is_function != is_function) {
    return absl::InvalidArgumentError(absl::StrCat("@", name,
                                                   is_function
                                                       ? " is a variable, expected a function"
                                                       : " is a function, expected a variable"));
  }
  return found->second.address.toPtr<void*>();
}

}  // namespace chaindag
