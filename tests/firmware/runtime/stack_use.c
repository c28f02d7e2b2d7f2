// Prints how much of its stack a program on a QEMU board has used. Memory starts as zeros there.

#include <stdio.h>

// From picolibc's linker script.
extern char __heap_end[], __stack[];

__attribute__((destructor)) static void Report(void) {
  const volatile char* lowest = __heap_end;
  while (*lowest == 0) ++lowest;
  printf("stack %d\n", (int)(__stack - lowest));
}
