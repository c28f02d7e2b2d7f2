// A plugin for QEMU that counts the instructions that its guest executes. It takes one argument,
// out=FILE. Debian ships no header for plugins, so this declares the few functions that it calls.

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct Block;
size_t qemu_plugin_tb_n_insns(const struct Block* block);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*call)(uint64_t, struct Block*));
void qemu_plugin_register_vcpu_tb_exec_cb(struct Block* block, void (*call)(unsigned, void*),
                                          int flags, void* data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*call)(uint64_t, void*), void* data);

const int qemu_plugin_version = 1;

static uint64_t executed;

static void Execute(unsigned cpu, void* length) {
  (void)cpu;
  executed += (uintptr_t)length;
}

static void Translate(uint64_t id, struct Block* block) {
  (void)id;
  qemu_plugin_register_vcpu_tb_exec_cb(block, Execute, 0, (void*)qemu_plugin_tb_n_insns(block));
}

static void Finish(uint64_t id, void* file) {
  (void)id;
  fprintf(file, "%" PRIu64 "\n", executed);
  fclose(file);
}

int qemu_plugin_install(uint64_t id, const void* info, int argc, char** argv) {
  (void)info;
  FILE* file = argc == 1 ? fopen(strchr(argv[0], '=') + 1, "w") : NULL;
  if (file == NULL) return 1;
  qemu_plugin_register_vcpu_tb_trans_cb(id, Translate);
  qemu_plugin_register_atexit_cb(id, Finish, file);
  return 0;
}
