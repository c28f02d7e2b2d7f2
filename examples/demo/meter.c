// A meter that counts the samples it takes from a device register.

#include <stdio.h>

// The volatile read lies between the load and the store of *count. C asks for no order between
// the two reads, so one instruction can do the load, the addition and the store.
__attribute__((noinline)) int TakeSample(volatile int* device, int* count) {
  const int taken = *count;
  const int sample = *device;
  *count = taken + 1;
  return sample;
}

int main(void) {
  volatile int device;
  int count = 0;
  double total = 0;
  for (int i = 1; i <= 10; ++i) {
    device = i * i;
    total += TakeSample(&device, &count);
  }
  printf("%d samples, mean %.1f\n", count, total / count);
  return 0;
}
