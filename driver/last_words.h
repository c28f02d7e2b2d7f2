// One message and exit status 1, for failures from which there is no return.

#ifndef CHAINDAG_DRIVER_LAST_WORDS_H_
#define CHAINDAG_DRIVER_LAST_WORDS_H_

#include <array>
#include <csignal>
#include <new>
#include <string>

namespace chaindag::driver {

// While one of these lives, it prints `line` and exits if memory runs out.
class ExitOnExhaustion {
 public:
  explicit ExitOnExhaustion(std::string line);
  ExitOnExhaustion(const ExitOnExhaustion&) = delete;
  ExitOnExhaustion& operator=(const ExitOnExhaustion&) = delete;
  ~ExitOnExhaustion();

 private:
  std::string line_;
  std::new_handler old_handler_;
};

// The same for a crash, an overflow of the stack included. It is for LLVM's reader and verifier,
// which recurse without limit and trust bitcode. A crash of our own should stay a crash.
class ExitOnCrash {
 public:
  explicit ExitOnCrash(std::string line);
  ExitOnCrash(const ExitOnCrash&) = delete;
  ExitOnCrash& operator=(const ExitOnCrash&) = delete;
  ~ExitOnCrash();

 private:
  static constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

  std::string line_;
  stack_t old_stack_ = {};
  std::array<struct sigaction, kSignals.size()> old_actions_ = {};
};

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_LAST_WORDS_H_
