// Runs the scripts in workloads.js on the Duktape JavaScript engine.

#include <duktape/duktape.c>

#include "driver.h"

static const char kWorkloads[] = {
#embed "workloads.js"
};

// Runs and pops the workload on top of the stack.
static uint32_t RunWorkload(duk_context* context, int rounds) {
  uint32_t checksum = 0;
  for (int round = 0; round < rounds; ++round) {
    duk_dup_top(context);
    duk_push_int(context, round);
    const duk_int_t status = duk_pcall(context, 1);
    duk_size_t size;
    const char* result = duk_safe_to_lstring(context, -1, &size);
    Require(status == DUK_EXEC_SUCCESS, result);
    checksum = MixBytes(checksum, result, size);
    duk_pop(context);
  }
  duk_pop(context);
  return checksum;
}

int main(int argc, char** argv) {
  duk_context* context = duk_create_heap_default();
  Require(context != NULL, "creating a heap");
  const duk_int_t status = duk_peval_lstring(context, kWorkloads, sizeof kWorkloads);
  if (status != DUK_EXEC_SUCCESS) Require(0, duk_safe_to_string(context, -1));

  duk_enum(context, -1, DUK_ENUM_OWN_PROPERTIES_ONLY);
  while (duk_next(context, -1, 1)) {
    const uint32_t checksum = RunWorkload(context, Scale(argc, argv));
    Report(duk_get_string(context, -1), checksum);
    duk_pop(context);
  }
  duk_destroy_heap(context);
  return 0;
}
