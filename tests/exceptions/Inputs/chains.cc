// Runs each chain of steps with every choice of a compiler for each frame.

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <initializer_list>

#include "steps.h"

using Function = long(const Step*);
extern "C" Function OurCxx, LlvmCxx, GccCxx, OurC, LlvmC, GccC;

namespace std {
void (*set_unexpected(void (*handler)()) noexcept)();
}

namespace {

constexpr int kSides = 3;
constexpr int kLongest = 5;
Function* const kCxx[kSides] = {LlvmCxx, OurCxx, GccCxx};
Function* const kC[kSides] = {LlvmC, OurC, GccC};

char record[200];

void* RunSteps(void* steps) {
  const Step* first = static_cast<const Step*>(steps);
  Note(first->function(first));
  return nullptr;
}

// `sides` has a digit for each frame.
void Run(const char* actions, int sides) {
  Step steps[kLongest];
  for (int i = 0; actions[i] != '\0'; ++i, sides /= kSides)
    steps[i] = {(actions[i] == 'C' ? kC : kCxx)[sides % kSides], actions[i]};
  record[0] = '\0';
  if (strchr(actions, 'x') == nullptr) {
    RunSteps(steps);
    return;
  }
  pthread_t thread;
  void* result = nullptr;
  pthread_create(&thread, nullptr, RunSteps, steps);
  pthread_join(thread, &result);
  Note(result == PTHREAD_CANCELED ? -1 : -2);
}

}  // namespace

void Note(long value) noexcept { sprintf(record + strlen(record), " %ld", value); }
long Hide(long value) noexcept { return value; }

int main() {
  std::set_unexpected([] { throw 9; });
  for (const char* actions : {"cdCt", "capT", "cspt", "cfdT", "cft", "dcct", "Cadx"}) {
    Run(actions, 0);
    char expected[sizeof record];
    printf("%s:%s\n", actions, strcpy(expected, record));
    int choices = 1;
    for (size_t i = 0; i < strlen(actions); ++i) choices *= kSides;
    for (int sides = 1; sides < choices; ++sides) {
      Run(actions, sides);
      if (strcmp(record, expected) != 0) printf("wrong with choice %d:%s\n", sides, record);
    }
  }
}
