#include "loaded_module.h"

#include <cxxabi.h>

#include "llvm/ExecutionEngine/Orc/TargetProcess/RegisterEHFrames.h"

namespace chaindag::jit {

void LoadedModule::Start() const {
  if (!unwind_tables.empty()) {
    llvm::cantFail(llvm::orc::registerEHFrameSection(unwind_tables.Start.toPtr<void*>(),
                                                     unwind_tables.size()));
  }
  for (const Function constructor : constructors) constructor();
}

void LoadedModule::Stop() const {
  if (handle != nullptr) abi::__cxa_finalize(handle);
  for (const Function destructor : llvm::reverse(destructors)) destructor();
  if (!unwind_tables.empty()) {
    llvm::cantFail(llvm::orc::deregisterEHFrameSection(unwind_tables.Start.toPtr<void*>(),
                                                       unwind_tables.size()));
  }
}

}  // namespace chaindag::jit
