#include "output.h"

#include <csignal>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/Support/VirtualOutputBackends.h"
#include "llvm/Support/raw_ostream.h"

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

struct Destination {
  fs::path path;  // Where the links lead.
  std::error_code error;
  bool is_descriptor = false;
  bool is_replaced = false;  // By a temporary file.
};

Destination Find(fs::path path) {
  if (path == "-") return {path};
  std::error_code error;
  while (fs::is_symlink(path, error)) {
    // The system judges whether the link may be followed, and whether it leads in a circle.
    if (!fs::status_known(fs::status(path, error))) return {path, error};
    if (IsDescriptor(path)) return {.path = path, .is_descriptor = true};
    path = ("." / path).parent_path() / fs::read_symlink(path, error);
    if (error) return {path, error};
  }
  return {.path = path,
          .is_replaced = !fs::exists(path, error) || fs::is_regular_file(path, error)};
}

// A device, such as /dev/null, may serve twice.
bool IsOneFile(const std::string& a, const std::string& b) {
  if (a == "-" || b == "-") return a == b;
  std::error_code error;
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  const auto real = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(Find(path).path, error), error);
  };
  return !real(a).empty() && real(a) == real(b);
}

// A file that is to be replaced joins `temporaries`. Any other is finished.
std::error_code Write(const Destination& to, const std::string& contents,
                      std::vector<llvm::vfs::OutputFile>& temporaries) {
  if (to.error) return to.error;
  llvm::vfs::OutputConfig config = llvm::vfs::OutputConfig().setNoImplyCreateDirectories();
  if (to.is_descriptor) config.setNoAtomicWrite().setNoDiscardOnSignal();
  llvm::Expected<llvm::vfs::OutputFile> file =
      llvm::vfs::OnDiskOutputBackend().createFile(to.path.native(), config);
  if (!file) return llvm::errorToErrorCode(file.takeError());
  std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on its size gives an error, not a core dump.
  *file << contents;
  if (!to.is_replaced) return llvm::errorToErrorCode(file->keep());
  // LLVM puts a buffer only before a file that cannot seek.
  auto& stream = static_cast<llvm::raw_fd_ostream&>(file->getOS());
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  llvm::vfs::consumeDiscardOnDestroy(temporaries.emplace_back(std::move(*file)));
  return error;
}

}  // namespace

absl::Status CheckPaths(absl::Span<const std::string> inputs,
                        absl::Span<const std::string> outputs) {
  std::vector<std::string> taken(inputs.begin(), inputs.end());
  std::erase(taken, "-");
  for (const std::string& path : outputs) {
    if (path.empty()) continue;
    for (const std::string& other : taken) {
      if (!IsOneFile(path, other)) continue;
      return absl::InvalidArgumentError(
          absl::StrCat("'", path, "' is named for two purposes",
                       path == other ? "" : ": it is also '" + other + "'"));
    }
    taken.push_back(path);
  }
  return absl::OkStatus();
}

absl::Status WriteOutputs(absl::Span<const OutputFile> files, std::string& subject) {
  const auto start = [&](const std::string& path) {
    subject = absl::StrCat("cannot write '", path, "': ");
  };
  std::vector<llvm::vfs::OutputFile> temporaries;
  // What goes to a device cannot be taken back, so that waits for the temporary files.
  for (const bool replaces : {true, false}) {
    for (const auto& [path, contents] : files) {
      const Destination to = Find(path);
      if (to.is_replaced != replaces) continue;
      start(path);
      if (const std::error_code error = Write(to, contents, temporaries))
        return absl::UnavailableError(subject + error.message());
    }
  }
  for (llvm::vfs::OutputFile& file : temporaries) {
    start(file.getPath().str());
    if (const std::error_code error = llvm::errorToErrorCode(file.keep()))
      return absl::UnavailableError(subject + error.message());
  }
  return absl::OkStatus();
}

}  // namespace chaindag::driver
