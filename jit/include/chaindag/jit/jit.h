// Runs compiled code in this process, on x86-64 Linux. See docs/jit.md.
//
//     Jit jit;
//     absl::StatusOr<Jit::ModuleId> module = jit.Add(compiler);
//     absl::StatusOr<int (*)(int)> next = jit.Lookup<int(int)>("next");
//     int two = (*next)(1);

#ifndef CHAINDAG_JIT_JIT_H_
#define CHAINDAG_JIT_JIT_H_

#include <cstdint>
#include <memory>
#include <type_traits>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "chaindag/codegen/compiler.h"

namespace chaindag {

// Threads may share it: its calls take turns. The code that it holds runs without any lock.
// A call that fails changes nothing.
class Jit {
 public:
  enum class ModuleId : uint64_t {};

  Jit();
  // Removes the modules, the newest first.
  ~Jit();

  // Finishes the compiler's module, and adds it. The compiler is not needed afterwards. It is
  // quickest if its `file_type` is kObject.
  absl::StatusOr<ModuleId> Add(Compiler& compiler);
  // Links a copy of a relocatable ELF object at once, and runs its constructors. What it leaves
  // undefined must come from Define or an earlier module, or else from the process.
  absl::StatusOr<ModuleId> AddObject(absl::string_view object);
  // Runs the module's destructors, and frees its names and its memory. No thread may still be in
  // its code. It fails while a later module uses one of its symbols.
  absl::Status Remove(ModuleId module);

  // Gives a function or a variable of the host a name, for the modules that are added later.
  template <typename T>
  absl::Status Define(absl::string_view name, T* address) {
    return DefineAddress(name, reinterpret_cast<uintptr_t>(address), std::is_function_v<T>);
  }

  // A function or a variable of a module, or one from Define. It lasts as long as its module. An
  // object records no types, so all that is checked of T is whether it is a function.
  template <typename T>
  absl::StatusOr<T*> Lookup(absl::string_view name) const {
    const absl::StatusOr<void*> address = LookupAddress(name, std::is_function_v<T>);
    if (!address.ok()) return address.status();
    return reinterpret_cast<T*>(*address);
  }

 private:
  absl::Status DefineAddress(absl::string_view name, uintptr_t address, bool is_function);
  absl::StatusOr<void*> LookupAddress(absl::string_view name, bool is_function) const;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace chaindag

#endif  // CHAINDAG_JIT_JIT_H_
