// Thread-locals of each model, initialised and zero, private to each thread.

#include <pthread.h>

#include "observe.h"

#define MODEL(name) __attribute__((tls_model(name)))

_Thread_local long general MODEL("global-dynamic") = 11;
static _Thread_local short local[9] MODEL("local-dynamic") = {1, 2, 3};
_Thread_local double initial MODEL("initial-exec") = 0.25;
_Thread_local char executable MODEL("local-exec");
static _Thread_local _Alignas(64) long zeros[20];
_Thread_local const char* greeting = "hello";

OPAQUE long* AddressOfGeneral(void) { return &general; }

// Finding a dynamic thread-local is a call, which all of these arguments have to survive.
OPAQUE long Update(long a, long b, long c, long d, long e, long f, double x) {
  general += a;
  local[b % 9] += c;
  initial += x;
  executable ^= d;
  zeros[e % 20] += f;
  return a + b + c + d + e + f + general + local[2] + (long)(initial * x) + executable + zeros[3];
}

static void* Work(void* argument) {
  const long id = (long)argument;
  long sum = (uintptr_t)HIDE(&zeros[0]) % 64 + *greeting++;
  for (long i = 0; i < 100; ++i) sum += Update(id, i, 3, i & 63, i + id, 6, id * 0.5);
  return (void*)(sum + *AddressOfGeneral());
}

int main(void) {
  pthread_t threads[3];
  for (long i = 0; i < COUNT(threads); ++i) pthread_create(&threads[i], NULL, Work, (void*)(i + 1));
  printf("main %ld\n", (long)Work(NULL));
  for (int i = 0; i < COUNT(threads); ++i) {
    void* sum;
    pthread_join(threads[i], &sum);
    printf("thread %d %ld\n", i, (long)sum);
  }
  printf("left %ld %d %g %d %s\n", general, local[1], initial, executable, greeting);
  return 0;
}
