// A program whose calls and branches are counted.
#include <stdio.h>

static volatile int sink;

__attribute__((noinline)) double Leaf(int a, int b, int c, int d, int e, int f, double x) {
  return (a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f) * x;
}
__attribute__((noinline)) static void Odd(void) { sink += 1; }
__attribute__((noinline)) static void Even(void) { sink += 2; }
static void (*volatile const kinds[])(void) = {Even, Odd};

__attribute__((noinline)) double Middle(int n) {
  kinds[n % 2]();
  if (n % 3 == 0) return 1 + Leaf(n, 1, 2, 3, 4, 5, 0.5);
  return 0;
}

int main(void) {
  double sum = 0;
  for (int i = 0; i < 31; ++i) sum += Middle(i);
  printf("sum %g, sink %d\n", sum, sink);
}

// These stand in for the run-time library, which Debian has only for the host.
#define UNCOUNTED __attribute__((no_profile_instrument_function))
#ifdef OWN_GCOV
static void (*write_out)(void);
UNCOUNTED void llvm_gcov_init(void (*write)(void), void (*reset)(void)) { write_out = write; }
UNCOUNTED void llvm_gcda_start_file(const char* name, unsigned version, unsigned checksum) {}
UNCOUNTED void llvm_gcda_emit_function(unsigned number, unsigned checksum, unsigned shape) {
  printf("function %u, %u, %u:", number, checksum, shape);
}
UNCOUNTED void llvm_gcda_emit_arcs(unsigned count, const long* counters) {
  for (unsigned i = 0; i < count; ++i) printf(" %ld", counters[i]);
  printf("\n");
}
UNCOUNTED void llvm_gcda_summary_info(void) {}
UNCOUNTED void llvm_gcda_end_file(void) {}
UNCOUNTED __attribute__((destructor)) static void WriteOut(void) { write_out(); }
#endif
#ifdef OWN_RUNTIME
int __llvm_profile_runtime;
UNCOUNTED void __llvm_profile_instrument_target(void) {}
extern long __start___llvm_prf_cnts[], __stop___llvm_prf_cnts[];
UNCOUNTED __attribute__((destructor)) static void Dump(void) {
  printf("counters:");
  for (long* each = __start___llvm_prf_cnts; each < __stop___llvm_prf_cnts; ++each)
    printf(" %ld", *each);
  printf("\n");
}
#endif
