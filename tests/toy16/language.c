// Calls, structures, control flow and memory.
// RUN: %agrees

#include <stdarg.h>
#include <stddef.h>

#include "inputs/print.h"

#define APART __attribute__((noinline))

void* memcpy(void*, const void*, size_t);
void* memmove(void*, const void*, size_t);
void* memset(void*, int, size_t);
int memcmp(const void*, const void*, size_t);

struct record {
  int8_t tag;
  int32_t amount;
  uint16_t items[9];
};
struct __attribute__((packed)) frame {
  uint8_t kind;
  uint32_t length;
  int16_t low : 5, high : 9;
};
struct node {
  const struct node* next;
  int16_t value;
};

const struct node last = {0, 7}, middle = {&last, -3}, first = {&middle, 11};
int16_t größe = 5;
extern int16_t size __attribute__((alias("größe")));
extern void absent(void) __attribute__((weak));

APART int32_t ackermann(int32_t m, int32_t n) {
  return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

APART struct record scaled(struct record r, int16_t factor) {
  r.amount *= factor;
  r.items[8] += r.tag;
  return r;
}

APART int64_t many(int8_t a, int32_t b, int16_t c, int64_t d, uint8_t e, int32_t f) {
  return a + b * 3 + c * d - e * f;
}

APART int32_t total(int count, ...) {
  va_list list, again;
  va_start(list, count);
  va_copy(again, list);
  int32_t sum = va_arg(again, int);
  for (int i = 0; i < count; ++i) sum += va_arg(list, int);
  sum += va_arg(list, int32_t);
  sum += va_arg(list, struct record).items[3];
  sum += va_arg(list, int64_t) >> 33;
  va_end(again);
  va_end(list);
  return sum;
}

APART int32_t on_the_stack(int count) {
  int32_t squares[count];
  _Alignas(16) volatile char aligned = 1;
  for (int i = 0; i < count; ++i) squares[i] = many(i, i, i, i, i, i);
  return squares[count - 1] + squares[1] + (uintptr_t)&aligned % 16;
}

APART int16_t classify(uint8_t c) {
  switch (c) {
    case 0:
      return next() & 3;
    case 1:
      mix(1);
    case 2:
    case 4:
      return 20;
    case 3:
      return ackermann(1, 1);
    case 5:
      return classify(c - 2);
    case 200:
      return -1;
    default:
      return c;
  }
}

APART int16_t interpret(const uint8_t* code) {
  static const void* const labels[] = {&&stop, &&add, &&twice};
  int16_t value = 0;
  goto* labels[*code++];
add:
  value += *code++;
  goto* labels[*code++];
twice:
  value *= 2;
  goto* labels[*code++];
stop:
  return value;
}

APART int16_t apply(int16_t (*function)(uint8_t), uint8_t c) { return function(c + 1); }

APART void update(int16_t* a, const int16_t* b, struct frame* f) {
  a[0] -= b[1];
  a[1] |= 0x70;
  a[2] += 9;
  a[3] += a[0];
  f->length += a[3];
  f->high = f->low * 3;
}

// The add's address is in the register that it overwrites.
APART uintptr_t own_address(const uintptr_t* p) { return (uintptr_t)p + *p; }

__attribute__((constructor)) static void before(void) { show("before", size); }
__attribute__((destructor)) static void after(void) { show("after", größe); }

int main(void) {
  show("recursion", ackermann(2, 3));
  struct record r = {-4, 100000, {1, 2, 3, 4, 5, 6, 7, 8, 9}};
  const struct record s = scaled(r, -3);
  show("by value", s.amount + s.items[8] + r.amount);
  show("many", many(-1, 70000, -300, 1LL << 40, 200, -5));
  show("varargs", total(3, 1, -2, 30, (int32_t)100000, r, (int64_t)-1 << 40));
  show("alloca", on_the_stack(5 + next() % 4));
  for (int c = 0; c < 256; ++c) mix(apply(classify, c));
  show("switch", digest);
  show("goto", interpret((const uint8_t[]){1, 5, 2, 1, 3, 2, 0}));
  for (const struct node* n = &first; n != 0; n = n->next) show("list", n->value);

  uint8_t bytes[50], copy[50];
  for (int i = 0; i < 50; ++i) bytes[i] = next();
  memcpy(copy, bytes, 50);
  memmove(bytes + 1, bytes, 20 + next() % 8);
  memset(bytes + 41, 7, 5);
  memcpy(bytes + 31, &r.amount, 4);
  for (int i = 0; i < 50; ++i) mix(bytes[i]);
  show("memcpy", digest + (memcmp(copy, bytes, 50) > 0));

  int16_t words[] = {1, 2, 3, 4};
  struct frame f = {1, 0xffff, -7, 0};
  update(words, words + 1, &f);
  show("update", words[0] + words[1] + words[2] + f.length + f.high);
  for (uintptr_t addend = 1; addend < 600; addend += 97)
    mix((uintptr_t)(own_address(&addend) - (uintptr_t)&addend));
  show("own address", digest);
  show("weak", absent != 0);
  größe += 2;
  return 0;
}
