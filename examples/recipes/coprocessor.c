// Uses the two instructions of coprocessor.td.

int multiply_accumulate(int start, int a, int b);
int queue_pop(void);

// QEMU has no such coprocessor, so assembler macros stand in for it.
static int queue[] = {1, 2, 3, 4, 100, 5, 6};
int* queue_next = queue;
__asm__(
    ".macro mac sum, a, b\n mul t0, \\a, \\b\n add \\sum, \\sum, t0\n .endm\n"
    ".macro qpop dst\n lla t0, queue_next\n lw t1, 0(t0)\n lw \\dst, 0(t1)\n"
    " addi t1, t1, 4\n sw t1, 0(t0)\n .endm");

int main(void) {
  int sum = 0;
  for (int i = 0; i < 2; ++i) {
    const int a = queue_pop();
    sum = multiply_accumulate(sum, a, queue_pop());
  }
  queue_pop();  // It happens, although its result is unused.
  const int a = queue_pop();
  return multiply_accumulate(sum, a, queue_pop());  // 1 * 2 + 3 * 4 + 5 * 6
}
