// Symbols and data: weak, aliased and common symbols, constructors, sections and initialisers.

#include <stdlib.h>
#include <wchar.h>

#include "observe.h"

extern int absent_variable __attribute__((weak));
extern int AbsentFunction(void) __attribute__((weak));
extern char** environ;

int original = 5;
extern int nickname __attribute__((alias("original")));
__attribute__((common)) int tentative[3];
__attribute__((visibility("hidden"))) int hidden_total = 6;
__attribute__((visibility("protected"))) int ProtectedFunction(void) { return 7; }
int renamed __asm__("a.name$with.punctuation") = 8;
int größe = 9;

static int DefaultHandler(void) { return 10; }
int Handler(void) __attribute__((weak, alias("DefaultHandler")));

__attribute__((section("registry"), used)) static const int kFirstEntry = 100;
__attribute__((section("registry"), used)) static const int kSecondEntry = 23;
extern const int __start_registry[], __stop_registry[];
__attribute__((section(".text.elsewhere"), aligned(128))) OPAQUE int Elsewhere(void) { return 11; }
__attribute__((section(".bss.elsewhere"))) char zeroed_elsewhere[100];
__attribute__((cold)) OPAQUE int Cold(void) { return 12; }

__attribute__((constructor)) static void StartLast(void) { puts("constructor"); }
__attribute__((constructor(2000))) static void StartSecond(void) { puts("constructor 2000"); }
__attribute__((constructor(300))) static void StartFirst(void) { puts("constructor 300"); }
__attribute__((destructor(300))) static void StopLast(void) { puts("destructor 300"); }
__attribute__((destructor)) static void StopFirst(void) { puts("destructor"); }

struct Node {
  char tag;
  const struct Node* next;
  const int* inside;
  int (*function)(const char*);
};
const struct Node kRing[2] = {{'a', &kRing[1], &tentative[2], puts}, {'b', kRing, &nickname, NULL}};

struct __attribute__((packed)) Mixed {
  char c;
  double d;
  int bits : 5, more : 19;
  __int128 wide;
  float f[3];
  short s[40];
} mixed = {1, -0.0, -3, 77777, (__int128)-5 << 70, {1.5f, __builtin_inff()}, {[20] = -2}};

const char kEscapes[] = "quote \" slash \\ \n\t\0 1\0012 \377 # ; end";
const wchar_t kWide[] = L"wide \u4e16";
_BitInt(70) odd_width = -3;
_Alignas(4096) char page[5] = "page";
char large[3 << 20];
struct {
} empty;

int main(void) {
  printf("weak %d %d\n", &absent_variable == NULL, AbsentFunction ? AbsentFunction() : -1);
  *HIDE(&nickname) += 1;
  tentative[2] = 4;
  printf("symbols %d %d %d %d %d %d\n", HIDE(original), hidden_total, ProtectedFunction(), renamed,
         größe, Handler());
  int registered = 0;
  for (const int* entry = __start_registry; entry != __stop_registry; ++entry) registered += *entry;
  printf("sections %d %d %d %d\n", registered, Elsewhere(), Cold(), zeroed_elsewhere[99]);
  printf("aligned %d %d\n", (int)((uintptr_t)HIDE(&Elsewhere) % 128),
         (int)((uintptr_t)HIDE(&page) % 4096));
  const struct Node* node = HIDE(&kRing[0]);
  printf("pointers %c %d %d\n", node->next->next->tag, *node->inside, *node->next->inside);
  node->function("called through data");
  printf("imports %d %d\n", node->function == HIDE(&puts), environ != NULL);
  large[sizeof large - 1] = 3;
  printf("data %d %d %d\n", HIDE(&large[0])[sizeof large - 1], (int)(odd_width >> 60),
         HIDE(&empty) != NULL);
  ObserveBytes(&mixed, sizeof mixed);
  ObserveBytes(kEscapes, sizeof kEscapes);
  ObserveBytes(kWide, sizeof kWide);
  Report("initialisers");
  exit(0);
}
