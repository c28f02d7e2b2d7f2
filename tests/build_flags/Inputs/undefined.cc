// Each case has undefined behaviour, which a sanitizer reports or traps.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

static volatile int most = 0x7fffffff, zero = 0, sink;
static volatile double huge = 1e30;
static int* volatile nowhere;
static int table[4];
static int* volatile misaligned = (int*)((char*)table + 1);

struct Base {
  virtual int Get() { return 1; }
};
struct Derived : Base {
  int Own() { return 2; }
};
static Base base;
static Base* volatile some_base = &base;

__attribute__((aligned(64))) static int TakesLong(long) { return 3; }
static int TakesInt(int) { return 4; }
static void* volatile functions[] = {(void*)TakesLong, (void*)TakesInt};

static const struct {
  const char* name;
  void (*run)();
} kCases[] = {
    {"overflow", [] { sink = most + 1; }},
    {"shift", [] { sink = 1 << (zero + 40); }},
    {"bounds", [] { sink = &table[zero + 5] != nowhere; }},
    {"alignment", [] { sink = *misaligned; }},
    {"null", [] { sink = nowhere + (zero + 1) != table; }},
    {"conversion", [] { sink = (int)huge; }},
    {"bool", [] { sink = *(volatile bool*)&most; }},
    {"wrong function", [] { sink = ((int (*)(int))functions[0])(1); }},
    {"right function", [] { sink = ((int (*)(int))functions[1])(1); }},
    {"vptr", [] { sink = static_cast<Derived*>(some_base)->Own(); }},
};

static sigjmp_buf recovery;

int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  static const int kTraps[] = {SIGILL, SIGTRAP, SIGFPE};
  for (const int number : kTraps) signal(number, [](int) { siglongjmp(recovery, 1); });
  for (const auto& each : kCases) {
    const bool trapped = sigsetjmp(recovery, 1) || (each.run(), false);
    printf("%s: %s\n", each.name, trapped ? "trapped" : "went on");
  }
}
