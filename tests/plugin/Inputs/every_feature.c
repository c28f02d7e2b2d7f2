// A little of everything that an option of a code generator could bear on.

extern int outside;
__thread int own;
int zero;
const char* const kName = "name";
__attribute__((section("named"))) int first = 1;
__attribute__((section("named"))) int second = 2;

int Use(void* pointer, int value);
int Print(const char* format, ...);

__attribute__((constructor)) static void Start(void) { Print(kName, own++, 0.5); }

int Loop(const int* values, int count, int (*call)(int)) {
  char room[5000];
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += call(values[i]) / count;
  return Use(room, sum + outside);
}

int Choose(int key, float x, float y) {
  switch (key) {
    case 0:
      return Use(&zero, 3);
    case 1:
      return (int)(x * y + x);
    case 2:
      return __builtin_popcount(outside);
    case 3:
      return __atomic_fetch_add(&zero, 1, __ATOMIC_SEQ_CST);
    case 4:
      __builtin_trap();
    default:
      return 0;
  }
}
