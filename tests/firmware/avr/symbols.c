// Symbols and data: weak, aliased and common symbols, constructors, sections and initialisers.

#include <stdlib.h>

#include "../../programs/observe.h"

extern int absent_variable __attribute__((weak));
extern int AbsentFunction(void) __attribute__((weak));

int original = 5;
extern int nickname __attribute__((alias("original")));
__attribute__((common)) int tentative[3];
__attribute__((section(".noinit"))) uint8_t kept[4];

static int DefaultHandler(void) { return 10; }
int Handler(void) __attribute__((weak, alias("DefaultHandler")));
__attribute__((section(".text.elsewhere"))) OPAQUE int Elsewhere(void) { return 11; }

// These are also the names of registers and of the assembler's operators.
int X = 1, Z = 2, r24 = 3, pm = 4;

__attribute__((constructor)) static void Start(void) { puts("constructor"); }
__attribute__((destructor)) static void Stop(void) { puts("destructor"); }

struct Node {
  char tag;
  const struct Node* next;
  const int* inside;
  int (*function)(const char*);
};
const struct Node kRing[2] = {{'a', &kRing[1], &tentative[2], puts}, {'b', kRing, &nickname, NULL}};

struct {
  char c;
  double d;
  int64_t wide;
  float f[3];
  short s[40];
} mixed = {1, -0.0, -0x1122334455667788, {1.5f, __builtin_inff()}, {[20] = -2}};

// To this assembler, `;` starts a comment and `$` a statement.
const char kEscapes[] = "quote \" slash \\ \n\t\0 1\0012 \377 # ; $ end";

int main(void) {
  printf("weak %d %d\n", &absent_variable == NULL, AbsentFunction ? AbsentFunction() : -1);
  *HIDE(&nickname) += 1;
  tentative[2] += 4;
  kept[HIDE(3)] = 9;
  printf("symbols %d %d %d %d\n", HIDE(original), Handler(), Elsewhere(), kept[3]);
  printf("names %d %d %d %d\n", X, Z, r24, *HIDE(&pm));
  const struct Node* node = HIDE(&kRing[0]);
  printf("pointers %c %d %d\n", node->next->next->tag, *node->inside, *node->next->inside);
  node->function("called through data");
  printf("imports %d\n", node->function == HIDE(&puts));
  ObserveBytes(&mixed, sizeof mixed);
  ObserveBytes(kEscapes, sizeof kEscapes);
  Report("initialisers");
  exit(0);
}
