#include "rehearsal.h"

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace chaindag::bench {
namespace {

// Waits for the other end to close.
std::string LastLine(int pipe) {
  llvm::SmallString<0> lines("\n");
  llvm::consumeError(llvm::sys::fs::readNativeFileToEOF(pipe, lines));
  return lines.str().drop_back().rsplit('\n').second.str();
}

}  // namespace

absl::Status Rehearsal::Run(const std::function<void(const Rehearsal&)>& work) {
  std::array<int, 2> ends = {};
  if (pipe(ends.data()) != 0) return absl::ErrnoToStatus(errno, "cannot make a pipe");
  const auto [from_child, to_parent] = ends;
  std::fflush(nullptr);  // Or a child that calls exit would print the same again.
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGPROF, SIG_DFL);
    work(Rehearsal(to_parent));
    std::_Exit(EXIT_SUCCESS);
  }
  const int fork_error = errno;
  close(to_parent);
  const std::string function = LastLine(from_child);
  close(from_child);
  if (child < 0) return absl::ErrnoToStatus(fork_error, "cannot start a process");

  int status = 0;
  if (llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0) < 0)
    return absl::ErrnoToStatus(errno, "cannot wait for a process");
  if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS) return absl::OkStatus();
  const bool was_stopped = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
  return absl::InternalError(absl::StrCat(was_stopped ? "LLVM does not finish" : "LLVM crashes",
                                          function.empty() ? "" : " on @", function));
}

void Rehearsal::Begin(absl::string_view function) const {
  llvm::raw_fd_ostream(pipe_, /*shouldClose=*/false) << std::string(function) << '\n';
}

void Rehearsal::Limit(std::chrono::microseconds time) const {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  const itimerval timer = {.it_value = {seconds.count(), (time - seconds).count()}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace chaindag::bench
