// C's types and scopes. scripts/harness/debugging/sessions.py explains the comments.

#include <stdbool.h>
#include <stdint.h>

typedef struct Node {
  int key;
  struct Node* next;
  union {
    float weight;
    uint32_t bits;
  };
  unsigned colour : 2;
  int balance : 5;
  char name[6];
} Node;

enum Mode { kOff = -1, kSlow, kFast = 1000 };
struct Opaque;
struct Tail {
  short count;
  short items[];
};
typedef int Lanes __attribute__((vector_size(16)));

Node root = {1, 0, {0.5f}, 2, -3, "root"};
static const double kTable[2][3] = {{1, 2, 3}, {4, 5, 6.25}};
struct Opaque* handle;
struct Tail tail = {2, {7, 8}};
_Atomic long counter = 9;
volatile int sink;

int Twice(int x) { return 2 * x; }

static inline __attribute__((always_inline)) int Clamp(int value, int limit) {
  const int excess = value - limit;
  sink = excess;  // stop
  return excess > 0 ? limit : value;
}

long Sum(int count, ...) {
  static int calls = 3;
  ++calls;  // stop
  return count + calls;
}

// Its last parameters come on the stack.
Node Many(char a, short b, long long c, double d, float e, Node node, bool f, int g, int h, int i,
          enum Mode mode) {
  node.key += a + b + c + d + e + f + g + h + i + mode;  // stop
  return node;
}

int Scopes(int n) {
  int x = 1;
  _Alignas(64) int aligned = 64;
  {
    long x = 2;
    {
      char x = 'c';
      sink = x;  // stop
    }
    sink = x;  // stop
  }
  for (int i = 0; i < 1; ++i) {
    int square = (i + n) * (i + n);
    sink = square;  // stop
  }
  return x + aligned;  // stop
}

int Sized(int n) {
  int squares[n];
  for (int i = 0; i < n; ++i) squares[i] = i * i;
  sink = squares[n - 1];  // stop
  Many('b', 1, 2, 3, 4, root, false, 5, 6, 7, kSlow);
  return n;  // stop
}

void Jumps(void) {
  for (int i = 0;; ++i) {
    if (i == 0) {
      continue;  // stop
    }
    if (i == 2) {
      sink = i;
      break;  // stop
    }
  }
  goto end;  // stop
end:
  sink = 0;
}

void Last(void) {
  int (*function)(int) = Twice;
  const char* restrict text = "text";
  Lanes lanes = {1, 2, 3, 4};
  _Complex double wave = 1.5;
  long double wide = 2.25L;
  Node child = {2, &root, {1.5f}, 1, 4, "child"};
  enum Mode mode = kFast;
  sink = kTable[sink & 1][1];
  sink = function(mode) + *text + lanes[1] + child.key;  // stop
}

int main(void) {
  Clamp(12, 10);
  Sum(2, 3, 4);
  Many('a', -2, 1LL << 40, 0.25, 1.5f, root, true, 7, 8, 9, kOff);
  Scopes(5);
  Sized(4);
  Jumps();
  Last();
  return 0;
}

// gdb: print root
// gdb: print *child.next
// gdb: print kTable
// gdb: print counter
// gdb: print tail.items[1]
// gdb: print Sum::calls
// gdb: ptype/o Node
// gdb: ptype enum Mode
// gdb: ptype handle
// gdb: ptype struct Tail
// gdb: ptype Many
// gdb: ptype Sum
// gdb: whatis function
// gdb: whatis text
// gdb: print Twice(21)
// gdb: set var child.key = 99
// gdb: print child.key
// gdb: tbreak Twice
// gdb: continue
// gdb: next
