#include "output.h"

#include <csignal>
#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/Support/VirtualOutputBackends.h"

namespace chaindag::driver {

absl::Status WriteOutput(const std::string& path, const std::string& contents) {
  llvm::Expected<llvm::vfs::OutputFile> file = llvm::vfs::OnDiskOutputBackend().createFile(
      path, llvm::vfs::OutputConfig().setNoImplyCreateDirectories());
  std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on its size gives an error, not a core dump.
  if (file) *file << contents;
  llvm::Error error = file ? file->keep() : file.takeError();
  if (!error) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(
      "cannot write '", path, "': ", llvm::errorToErrorCode(std::move(error)).message()));
}

}  // namespace chaindag::driver
