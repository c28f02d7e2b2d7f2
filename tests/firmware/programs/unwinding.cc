// Walks the stack as a crash handler does, and throws through frames of every shape.

#include <unwind.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>

#define KEPT __attribute__((noinline))

namespace {

volatile int seed = 3;
void (*volatile action)(int);

struct Noted {
  ~Noted() { printf("leaving %d\n", number); }
  int number;
};

// Each of these frames keeps values in the registers that the unwinder must restore.
KEPT float WithFloats(int n) {
  const float a = seed * 1.5F, b = seed * 2.5F, c = seed * 3.5F;
  action(n);
  return a * b + c;
}

KEPT int WithLargeFrame(int n) {
  volatile char bytes[6000];
  bytes[n] = 1;
  const Noted noted{n};
  return static_cast<int>(WithFloats(n)) + bytes[n];
}

KEPT int WithDynamicFrame(int n) {
  volatile int* words = static_cast<int*>(__builtin_alloca(4 * n + 4));
  words[n] = n;
  return WithLargeFrame(n) + words[n];
}

KEPT int WithVariableArguments(int n, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, n);
  const int a = seed, b = seed * 3, c = seed * 5, d = seed * 7, e = seed * 9, f = seed * 11;
  const int sum = WithDynamicFrame(__builtin_va_arg(list, int));
  __builtin_va_end(list);
  return (((sum * a + b) * c + d) * e + f) * n;
}

KEPT void Allowing(int n) throw(int, char) { WithVariableArguments(2, n); }

void Throw(int n) {
  if (n == 1) throw 10;
  if (n == 2) throw 'c';
  if (n == 3) throw 0.5;
}

KEPT void Catch(int n) {
  const int a = seed, b = seed + 1, c = seed + 2, d = seed + 3, e = seed + 4, f = seed + 5;
  const float x = seed * 0.25F, y = seed * 0.75F;
  try {
    Allowing(n);
    puts("returned");
  } catch (int thrown) {
    printf("caught %d\n", thrown);
  } catch (...) {
    puts("caught another");
  }
  printf("%d %d %d %d %d %d %d\n", a, b, c, d, e, f, static_cast<int>(100 * x + 8 * y));
}

_Unwind_Reason_Code NameFrame(_Unwind_Context* context, void* /*argument*/) {
  const uintptr_t start = _Unwind_GetRegionStart(context);
  const auto is = [&](auto* function) {
    return (start | 1) == reinterpret_cast<uintptr_t>(function);
  };
  if (is(WithFloats)) puts("in WithFloats");
  if (is(WithLargeFrame)) puts("in WithLargeFrame");
  if (is(WithDynamicFrame)) puts("in WithDynamicFrame");
  if (is(WithVariableArguments)) puts("in WithVariableArguments");
  if (is(Catch)) puts("in Catch");
  return is(Catch) ? _URC_FAILURE : _URC_NO_REASON;
}

}  // namespace

int main() {
  action = [](int) { _Unwind_Backtrace(NameFrame, nullptr); };
  Catch(0);
  action = Throw;
  std::set_unexpected([] { throw 20; });
  for (int n = 0; n < 4; ++n) Catch(n);
}
