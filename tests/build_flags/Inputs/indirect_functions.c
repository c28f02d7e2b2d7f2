#include <stdio.h>

int Shared(int), Cloned(int);
void* AddressOfShared(void);

#if PART == 1
static int Twice(int x) { return 2 * x; }
static int Thrice(int x) { return 3 * x; }
static void* ChooseTwice(void) { return Twice; }
static void* ChooseThrice(void) { return Thrice; }

int Shared(int) __attribute__((ifunc("ChooseTwice")));
// Its resolver lies in the same section, within reach of a short jump.
static int Own(int) __attribute__((ifunc("ChooseThrice")));
int JumpsToOwn(int x) { return Own(x); }
int (*volatile own_in_data)(int) = Own;
void* AddressOfShared(void) { return Shared; }

#ifdef __x86_64__
__attribute__((target_clones("avx2", "sse4.2", "default")))
#elif defined(__riscv)
__attribute__((target_clones("arch=+zbb", "default")))
#endif
int Cloned(int x) {
  return __builtin_popcount(x);
}
#else
int JumpsToOwn(int);
extern int (*volatile own_in_data)(int);

#ifdef __riscv
// The resolver asks these, which this libgcc lacks. They say that the processor has every
// extension.
struct {
  unsigned length;
  unsigned long long bits[2];
} __riscv_feature_bits = {2, {-1, -1}};
void __init_riscv_feature_bits(void* unused) {}
#endif

int main(void) {
  int (*volatile shared)(int) = AddressOfShared();
  printf("%d %d %d %d %d\n", Shared(1), shared(2), JumpsToOwn(3), own_in_data(4), Cloned(31));
}
#endif
