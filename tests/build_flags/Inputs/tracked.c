// Does in software what the processor's branch tracking does. It steps through some code, and
// counts the indirect jumps and calls that land there.
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#define WATCHED __attribute__((noinline, section("watched")))
extern const unsigned char __start_watched[], __stop_watched[];
static int marked, exempt, unmarked;

static void OnStep(int signal, siginfo_t* info, void* context) {
  static const unsigned char* last;
  const unsigned char* from = last;
  last = (const unsigned char*)((ucontext_t*)context)->uc_mcontext.gregs[REG_RIP];
  if (!from || last < __start_watched || last >= __stop_watched) return;
  const int has_notrack = *from == 0x3e;
  from += has_notrack;
  from += (*from & 0xf0) == 0x40;
  const int operation = from[0] == 0xff ? from[1] >> 3 & 7 : 0;
  if (operation != 2 && operation != 4) return;
  ++*(has_notrack ? &exempt : memcmp(last, "\xf3\x0f\x1e\xfa", 4) == 0 ? &marked : &unmarked);
}

static volatile int sink;
static jmp_buf library_buffer;
static void* builtin_buffer[5];

WATCHED static void Pointed(void) { ++sink; }
WATCHED __attribute__((nocf_check)) void Unchecked(void) { --sink; }
static void (*volatile pointed)(void) = Pointed;
static void (*volatile __attribute__((nocf_check)) unchecked)(void) = Unchecked;

WATCHED static void TailCalls(void) { pointed(); }
WATCHED static void TailCallsUnchecked(void) { unchecked(); }

WATCHED void Switches(int which) {
  switch (which) {
    case 0:
      sink += 3;
      break;
    case 1:
      sink *= 5;
      break;
    case 2:
      sink ^= 7;
      break;
    case 3:
      sink >>= 1;
      break;
    case 4:
      sink = 0;
      break;
    case 5:
      sink /= 9;
      break;
  }
}

WATCHED void Goes(int which) {
  static void* const volatile labels[] = {&&first, &&second};
  goto* labels[which];
first:
  sink *= 3;
  return;
second:
  sink += 1, sink += 2;
}

WATCHED static void Leaves(void) { __builtin_longjmp(builtin_buffer, 1); }
WATCHED void Resumes(void) {
  if (!_setjmp(library_buffer)) _longjmp(library_buffer, 1);
  if (!__builtin_setjmp(builtin_buffer)) Leaves();
}

__attribute__((noinline)) static void ToggleStepping(void) {
  __asm__ volatile("pushfq; xorl $0x100, (%%rsp); popfq" : : : "memory");
}

int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = OnStep, .sa_flags = SA_SIGINFO}, 0);
  ToggleStepping();
  pointed();
  TailCalls();
  TailCallsUnchecked();
  Switches(2);
  Goes(0);
  Goes(1);
  Resumes();
  ToggleStepping();
  printf("%d marked, %d exempt, %d unmarked\n", marked, exempt, unmarked);
}
