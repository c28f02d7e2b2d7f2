// A chain of calls in which each frame may come from another compiler. A file defines one function
// for each compiler, named by SIDE.

#ifndef CHAINDAG_TESTS_EXCEPTIONS_INPUTS_STEPS_H_
#define CHAINDAG_TESTS_EXCEPTIONS_INPUTS_STEPS_H_

#ifdef __cplusplus
extern "C" {
#endif

struct Step {
  long (*function)(const struct Step*);
  char action;
};

// Adds to the record of what happened, which must be the same for every choice of compilers.
void Note(long value) __attribute__((nothrow));
// Its argument, in a way that no compiler can see.
long Hide(long value) __attribute__((nothrow));

#ifdef __cplusplus
}
#endif

#define NEXT(step) ((step)[1].function((step) + 1))

#endif  // CHAINDAG_TESTS_EXCEPTIONS_INPUTS_STEPS_H_
