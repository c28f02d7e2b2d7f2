#include "last_words.h"

#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"

namespace chaindag::driver {
namespace {

// Handlers take no argument of ours, and cannot allocate.
const std::string* exhaustion_line = nullptr;
const std::string* crash_line = nullptr;
std::array<char, size_t{64} << 10> handler_stack;

[[noreturn]] void Exit(const std::string& line) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
  llvm::sys::RunInterruptHandlers();  // They remove a half-written temporary file.
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

ExitOnExhaustion::ExitOnExhaustion(std::string line)
    : line_(std::move(line)), old_handler_(std::set_new_handler([] { Exit(*exhaustion_line); })) {
  exhaustion_line = &line_;
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { Exit(*exhaustion_line); });
}

ExitOnExhaustion::~ExitOnExhaustion() {
  llvm::remove_bad_alloc_error_handler();
  std::set_new_handler(old_handler_);
}

ExitOnCrash::ExitOnCrash(std::string line) : line_(std::move(line)) {
  crash_line = &line_;
  stack_t stack = {};
  stack.ss_sp = handler_stack.data();
  stack.ss_size = handler_stack.size();
  sigaltstack(&stack, &old_stack_);
  struct sigaction action = {};
  action.sa_handler = [](int) { Exit(*crash_line); };
  action.sa_flags = SA_ONSTACK;
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &old_actions_[i]);
}

ExitOnCrash::~ExitOnCrash() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &old_actions_[i], nullptr);
  sigaltstack(&old_stack_, nullptr);
}

}  // namespace chaindag::driver
