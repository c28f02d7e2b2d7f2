#include "output.h"

#include <csignal>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "llvm/Support/VirtualOutputBackends.h"

namespace chaindag::driver {
namespace {

namespace fs = std::filesystem;

// Such a link, where /dev/stdout leads, stands for an open file. Whoever holds that open would not
// see a new file of the same name.
bool IsDescriptor(const fs::path& link) {
  std::error_code ignored;
  const fs::path folder = fs::canonical(fs::absolute(link, ignored).parent_path(), ignored);
  return folder.native().starts_with("/proc/");
}

std::error_code Write(fs::path path, const std::string& contents) {
  llvm::vfs::OutputConfig config = llvm::vfs::OutputConfig().setNoImplyCreateDirectories();
  std::error_code error;
  while (path != "-" && fs::is_symlink(path, error)) {
    // The system judges whether the link may be followed, and whether it leads in a circle.
    if (!fs::status_known(fs::status(path, error))) return error;
    if (IsDescriptor(path)) {
      config.setNoAtomicWrite().setNoDiscardOnSignal();
      break;
    }
    path = ("." / path).parent_path() / fs::read_symlink(path, error);
    if (error) return error;
  }
  llvm::Expected<llvm::vfs::OutputFile> file =
      llvm::vfs::OnDiskOutputBackend().createFile(path.native(), config);
  std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on its size gives an error, not a core dump.
  if (file) *file << contents;
  return llvm::errorToErrorCode(file ? file->keep() : file.takeError());
}

}  // namespace

absl::Status WriteOutput(const std::string& path, const std::string& contents) {
  const std::error_code error = Write(path, contents);
  if (!error) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat("cannot write '", path, "': ", error.message()));
}

}  // namespace chaindag::driver
