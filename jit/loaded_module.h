// A module in memory. Like a shared library, it has constructors, destructors and unwind tables.

#ifndef CHAINDAG_JIT_LOADED_MODULE_H_
#define CHAINDAG_JIT_LOADED_MODULE_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "llvm/ExecutionEngine/Orc/Shared/ExecutorAddress.h"
#include "pages.h"

namespace chaindag::jit {

struct Definition {
  llvm::orc::ExecutorAddr address;
  bool is_function = false;
  size_t users = 0;  // How many other modules are linked to it.
};

using SymbolTable = absl::flat_hash_map<std::string, Definition>;

struct LoadedModule {
  using Function = void (*)();

  // These two tell the unwinder of its frames, and run its constructors or its destructors.
  void Start() const;
  void Stop() const;

  Pages pages;
  std::vector<std::pair<std::string, Definition>> exports;
  std::vector<std::string> imports;  // Those from the JIT's table, and not the process's.
  // Each in the order of a linked program's array. Destructors run from last to first.
  std::vector<Function> constructors;
  std::vector<Function> destructors;
  void* handle = nullptr;  // Its __dso_handle, under which C++ registers more destructors.
  llvm::orc::ExecutorAddrRange unwind_tables;
};

}  // namespace chaindag::jit

#endif  // CHAINDAG_JIT_LOADED_MODULE_H_
