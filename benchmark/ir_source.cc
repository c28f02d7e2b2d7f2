#include "ir_source.h"

#include <mutex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "input.h"
#include "llvm/ADT/STLExtras.h"

namespace chaindag::bench {

absl::StatusOr<IrModule> IrSource::Read() {
  static std::once_flag once;
  std::call_once(once, driver::LeaveVerificationToUs);

  IrModule ir = {std::make_unique<llvm::LLVMContext>()};
  const absl::Status status = ReadInto(ir);
  if (status.ok()) return ir;
  if (input_.kind == Input::Kind::kIrText) return status;
  return absl::Status(status.code(), absl::StrCat(input_.path, ": ", status.message()));
}

absl::Status IrSource::ReadInto(IrModule& ir) {
  const bool is_file = input_.kind == Input::Kind::kIrFile;
  if (!is_file && text_.empty()) text_ = input_.text(size_);
  const absl::StatusOr<std::unique_ptr<llvm::MemoryBuffer>> file =
      is_file ? driver::ReadFile(input_.path) : llvm::MemoryBuffer::getMemBuffer(text_, "text.ll");
  if (!file.ok()) return file.status();
  absl::StatusOr<std::unique_ptr<llvm::Module>> module =
      driver::ParseModule(**file, input_.triple, /*keep_names=*/false, *ir.context);
  if (!module.ok()) return module.status();
  ir.module = *std::move(module);
  CHAINDAG_RETURN_IF_ERROR(driver::VerifyModule(*ir.module));
  const auto is_defined = [](const llvm::Function& each) { return !each.isDeclarationForLinker(); };
  if (llvm::any_of(*ir.module, is_defined)) return absl::OkStatus();
  return absl::InvalidArgumentError("the IR defines no function");
}

}  // namespace chaindag::bench
