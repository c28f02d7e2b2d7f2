// Runs off the end of a stack, from many starting points. Memory that belongs to something else
// lies below its one guard page:
//
//     other memory | guard | stack
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unwind.h>

#ifndef GUARD
#define GUARD 4096
#endif
enum { kOther = 512 << 10, kStack = 128 << 10 };

static char* guard;
static sigjmp_buf recovery;
static void (*descend)(void);
static volatile unsigned long dynamic_size;
static int missed_guard, lost_caller;

// Each writes only the far end of its frame.
#define DESCEND(name, declaration)                   \
  __attribute__((noinline)) static void name(void) { \
    declaration;                                     \
    room[0] = 1;                                     \
    __asm__ volatile("" : : "r"(room) : "memory");   \
    descend();                                       \
    room[0] = 2;                                     \
  }
DESCEND(Small, volatile char room[1800])
DESCEND(UnderPage, volatile char room[4000])
DESCEND(FewPages, volatile char room[13000])
DESCEND(ManyPages, volatile char room[50000])
DESCEND(WholeStack, volatile char room[200000])
DESCEND(Aligned, _Alignas(16384) volatile char room[16])
DESCEND(Dynamic, volatile char* room = __builtin_alloca(dynamic_size))
DESCEND(Both, volatile char fixed[30000]; fixed[dynamic_size % 2] = 0;
        volatile char room[dynamic_size])

__attribute__((noinline)) static void Start(void) {
  descend();
  __asm__ volatile("");
}

static _Unwind_Reason_Code Visit(struct _Unwind_Context* frame, void* found) {
  if (_Unwind_GetRegionStart(frame) != (_Unwind_Ptr)Start) return _URC_NO_REASON;
  *(int*)found = 1;
  return _URC_END_OF_STACK;
}

static void OnFault(int signal, siginfo_t* fault, void* context) {
  const char* address = fault->si_addr;
  missed_guard |= address < guard || address >= guard + GUARD;
  int found = 0;
  if (!missed_guard) _Unwind_Backtrace(Visit, &found);
  lost_caller |= !found;
  siglongjmp(recovery, 1);
}

static void Try(const char* name, void (*function)(void), unsigned long size) {
  static ucontext_t context;
  descend = function;
  dynamic_size = size;
  missed_guard = lost_caller = 0;
  for (volatile int shortfall = 0; shortfall < 8192; shortfall += 272) {
    if (sigsetjmp(recovery, 1)) continue;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = guard + GUARD, .ss_size = kStack - shortfall};
    makecontext(&context, Start, 0);
    setcontext(&context);
  }
  printf("%s: %s\n", name,
         missed_guard  ? "steps over the guard"
         : lost_caller ? "cannot be unwound"
                       : "stops");
}

int main(void) {
  // A program that steps over the guard page stops at the start of this mapping.
  char* all = mmap(0, 2 * kOther + GUARD + kStack, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  guard = all + 2 * kOther;
  mprotect(all + kOther, kOther, PROT_READ | PROT_WRITE);
  mprotect(guard + GUARD, kStack, PROT_READ | PROT_WRITE);
  static char spare[1 << 17];
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_sigaction = OnFault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  Try("small", Small, 0);
  Try("under a page", UnderPage, 0);
  Try("a few pages", FewPages, 0);
  Try("many pages", ManyPages, 0);
  Try("the whole stack", WholeStack, 0);
  Try("over-aligned", Aligned, 0);
  Try("small alloca", Dynamic, 3000);
  Try("large alloca", Dynamic, 70001);
  Try("both kinds", Both, 9000);
#ifndef UNPROTECTED
  Try("alloca that wraps around", Dynamic, -50000);
#endif
}
