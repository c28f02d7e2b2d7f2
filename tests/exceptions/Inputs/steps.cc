// The C++ frames of steps.h.

#include "steps.h"

#include <pthread.h>

struct Noted {
  ~Noted() { Note(value); }
  long value;
};

struct Large {
  long words[9];
};

namespace {

// It keeps more values across the call than there are registers for, and reads them in the handler.
[[gnu::noinline]] long Catch(const Step* step) {
  const long a = Hide(1), b = Hide(2), c = Hide(3), d = Hide(4), e = Hide(5), f = Hide(6);
  const long g = Hide(7), h = Hide(8), i = Hide(9), j = Hide(10), k = Hide(11), l = Hide(12);
  const double x = Hide(13) / 2.0, y = Hide(14) / 4.0;
  long progress = 0;
  try {
    progress = Hide(100);
    progress += NEXT(step);
    progress += NEXT(step);
  } catch (int thrown) {
    Note(thrown + progress);
  } catch (const Large& thrown) {
    Note(thrown.words[8] - progress);
  }
  Note(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + k * l);
  return static_cast<long>(x * y * 8) + progress;
}

[[gnu::noinline]] long double TakeMany(const Step* step, Large large, long a, long b, long c,
                                       long d, long e, long f, long g, long h) {
  return NEXT(step) + large.words[4] + a + b + c + d + e + f + g + h + 0.5L;
}

// The pad finds the stack pointer below a dynamic array, and calls with arguments on the stack.
[[gnu::noinline]] long WithStack(const Step* step) {
  const long count = Hide(5);
  volatile long array[count];
  for (long i = 0; i < count; ++i) array[i] = 3 * i;
  const Step quiet[] = {{}, {[](const Step*) { return 2L; }}};
  const auto take = [&](const Step* steps) {
    return TakeMany(steps, {{0, 1, 2, 3, count}}, count, count, count, count, count, count, count,
                    array[2]);
  };
  try {
    Note(static_cast<long>(2 * take(quiet)));
    return static_cast<long>(take(step));
  } catch (int) {
    Note(static_cast<long>(take(quiet)) + array[count - 1]);
    throw;
  }
}

}  // namespace

// It lies in a comdat, with its table. Each compiler has its own.
template <long (*kSide)(const Step*)>
[[gnu::noinline]] long Filter(const Step* step) throw(int) {
  return NEXT(step) + 1;
}

// Unoptimised, each file has a copy of this.
inline long Destroy(const Step* step) {
  const Noted outer = {Hide(20)};
  Noted inner = {21};
  inner.value += NEXT(step);
  return inner.value;
}

extern "C" long SIDE(const Step* step) {
  switch (step->action) {
    case 't':
      throw 7;
    case 'T':
      throw Large{{0, 1, 2, 3, 4, 5, 6, 7, 8}};
    case 'x':
      pthread_cancel(pthread_self());
      pthread_testcancel();
      return 0;
    case 'c':
      return Catch(step);
    case 's':
      return WithStack(step);
    case 'f':
      return Filter<SIDE>(step);
    case 'd':
      return Destroy(step);
    case 'a':
      try {
        return NEXT(step);
      } catch (...) {
        Note(30);
        throw;
      }
    default:  // A call without a pad, in a function that has some.
      return NEXT(step) + 1;
  }
}
