#include "output.h"

#include <csignal>
#include <filesystem>
#include <optional>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

namespace chaindag::driver {
namespace {

namespace fs = std::filesystem;

// The regular file that `path` leads to, which need not exist yet. Nothing if a rename would not
// reach those who read `path`.
std::optional<fs::path> FileToReplace(fs::path path) {
  std::error_code ignored;
  const fs::file_type type = fs::status(path, ignored).type();
  if (path == "-" || (type != fs::file_type::regular && type != fs::file_type::not_found)) {
    return std::nullopt;
  }
  while (fs::is_symlink(path, ignored)) {
    const fs::path folder = fs::canonical(fs::absolute(path, ignored).parent_path(), ignored);
    // /dev/stdout and its like lead to a file that somebody already has open.
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    path = folder / fs::read_symlink(path, ignored);
  }
  return path;
}

std::error_code Write(const std::string& path, llvm::sys::fs::CreationDisposition disposition,
                      const std::string& contents) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error, disposition);
  if (error) return error;
  stream << contents;
  if (path == "-") {
    stream.flush();
  } else {
    stream.close();
  }
  error = stream.error();
  stream.clear_error();
  return error;
}

// LLVM's TempFile will not do: it puts a digit in place of each %, in the names of folders too.
std::error_code Replace(const fs::path& file, const std::string& contents) {
  const std::string draft =
      file.parent_path() / absl::StrCat(".chaindag-", llvm::sys::Process::getProcessId(), "-",
                                        llvm::sys::Process::GetRandomNumber());
  llvm::sys::RemoveFileOnSignal(draft);
  std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on its size gives an error, not a core dump.
  std::error_code error = Write(draft, llvm::sys::fs::CD_CreateNew, contents);
  std::error_code ignored;
  if (const fs::file_status old = fs::status(file, ignored); !error && fs::exists(old)) {
    fs::permissions(draft, old.permissions(), ignored);
  }
  if (!error) fs::rename(draft, file, error);
  if (error) fs::remove(draft, ignored);
  llvm::sys::DontRemoveFileOnSignal(draft);
  return error;
}

}  // namespace

absl::Status WriteOutput(const std::string& path, const std::string& contents) {
  const std::optional<fs::path> file = FileToReplace(path);
  const std::error_code error =
      file ? Replace(*file, contents) : Write(path, llvm::sys::fs::CD_CreateAlways, contents);
  if (!error) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat("cannot write '", path, "': ", error.message()));
}

}  // namespace chaindag::driver
