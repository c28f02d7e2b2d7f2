// Runs an ELF file on simavr's ATmega1284P. It prints what the program sends on UART 0, and ends
// with the program's status. This file is built for the host.
//
//     avr_simulator [--trace | --measure] FILE
//
// simavr's own command has no status, and runs on after most crashes. This one stops at a restart,
// a jump out of the code, a stack that meets the data, and a program that does not end.
//
// While interrupts are enabled, it also overwrites the bytes below the stack pointer after every
// instruction, as a handler might. So a frame that is used before it is made, or a stack pointer
// that is seen half written, shows every time.
//
// With --trace, all below kWatchedEnd is plain memory, and each access there is printed.
// With --measure, it ends by printing the instructions executed and the most bytes of stack in use.

#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kCrashStatus = 125, kHertz = 16000000, kCycleLimit = 2000000000, kOverwrittenBytes = 8 };
enum { kPorts = 0x20, kRampz = 0x5B, kUartFirst = 0xC0, kUartLast = 0xC6, kWatchedEnd = 0x200 };
enum { kJumpToSelf = 0xCFFF, kOutMask = 0xFE0F, kOutToHigh = 0xBE0E, kOutToLow = 0xBE0D };

static avr_t* avr;

static void Crash(const char* what, uint32_t pc) {
  printf("\ncrash: %s, at 0x%x\n", what, pc);
  exit(kCrashStatus);
}

static uint16_t Word(const uint8_t* bytes) { return bytes[0] | bytes[1] << 8; }

static uint32_t Symbol(const elf_firmware_t* firmware, const char* name) {
  for (uint32_t i = 0; i < firmware->symbolcount; ++i) {
    if (strcmp(firmware->symbol[i]->symbol, name) == 0) return firmware->symbol[i]->addr;
  }
  fprintf(stderr, "the program has no symbol %s\n", name);
  exit(kCrashStatus);
}

typedef struct {
  bool reads, writes;
  uint16_t address;
} Access;

// Returns what the next instruction does to data memory, apart from the stack.
static Access NextAccess(void) {
  const uint16_t op = Word(avr->flash + avr->pc);
  const bool stores = op & 0x200;
  if ((op & 0xD000) == 0x8000) {  // ldd, std
    const int offset = (op & 7) | (op >> 7 & 0x18) | (op >> 8 & 0x20);
    return (Access){!stores, stores, Word(avr->data + (op & 8 ? R_YL : R_ZL)) + offset};
  }
  if ((op & 0xFC0F) == 0x9000) {  // lds, sts
    return (Access){!stores, stores, Word(avr->flash + avr->pc + 2)};
  }
  if ((op & 0xFC00) == 0x9000 && (op & 3) != 3 && (op & 0xC) != 4) {  // ld, st
    const int pointer = (op & 0xC) == 0xC ? R_XL : op & 8 ? R_YL : R_ZL;
    return (Access){!stores, stores, Word(avr->data + pointer) - ((op & 3) == 2)};
  }
  if ((op & 0xF000) == 0xB000) {  // in, out
    return (Access){!(op & 0x800), op & 0x800, kPorts + ((op & 0xF) | (op >> 5 & 0x30))};
  }
  if ((op & 0xFC00) == 0x9800) {  // cbi and sbi, which read and write; sbic, sbis
    return (Access){true, !(op & 0x100), kPorts + (op >> 3 & 0x1F)};
  }
  return (Access){};
}

static bool IsWatched(uint16_t address) {
  return address >= kPorts && address < kWatchedEnd && (address < kRampz || address > R_SREG) &&
         (address < kUartFirst || address > kUartLast);
}

static void StepAndTrace(void) {
  const Access access = NextAccess();
  const bool watched = IsWatched(access.address);
  if (watched && access.reads) printf("read %#x %#x\n", access.address, avr->data[access.address]);
  avr->run(avr);
  if (watched && access.writes) {
    printf("write %#x %#x\n", access.address, avr->data[access.address]);
  }
}

static void Transmit(avr_irq_t*, uint32_t byte, void*) { putchar(byte); }
static void SkipSleep(avr_t*, avr_cycle_count_t) {}

// simavr reports an invalid instruction or address, and may then go on.
static void Log(avr_t* core, int level, const char* format, va_list arguments) {
  if (!core || level != LOG_ERROR) return;
  vprintf(format, arguments);
  Crash("simavr reports an error", core->pc);
}

static void Start(elf_firmware_t* firmware, bool traces) {
  avr = avr_make_mcu_by_name("atmega1284p");
  avr_init(avr);
  firmware->frequency = kHertz;
  avr_load_firmware(avr, firmware);
  avr->sleep = SkipSleep;
  avr->log = LOG_ERROR;
  uint32_t no_flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), Transmit,
                          NULL);
  for (int port = 0; traces && port < MAX_IOs; ++port) {
    if (IsWatched(AVR_IO_TO_DATA(port))) memset(&avr->io[port], 0, sizeof avr->io[port]);
  }
}

int main(int argc, char** argv) {
  const bool traces = argc == 3 && strcmp(argv[1], "--trace") == 0;
  const bool measures = argc == 3 && strcmp(argv[1], "--measure") == 0;
  static elf_firmware_t firmware;
  avr_global_logger_set(Log);
  if (argc != 2 + (traces || measures) || elf_read_firmware(argv[argc - 1], &firmware) != 0) {
    fputs("usage: avr_simulator [--trace | --measure] ELF-FILE\n", stderr);
    return kCrashStatus;
  }
  Start(&firmware, traces);
  const uint32_t exit_address = Symbol(&firmware, "_exit"), code_end = Symbol(&firmware, "_etext");
  const uint16_t data_end = Symbol(&firmware, "_end");

  int status = 0;
  unsigned long long executed = 0;
  uint16_t lowest = avr->ramend;
  bool is_half_written = false;
  while (avr->state != cpu_Done) {
    const uint32_t pc = avr->pc;
    // An interrupt waits for one more instruction after the one that enables it.
    const bool was_enabled = avr->sreg[S_I];
    if (pc == exit_address) status = avr->data[24];
    if (!was_enabled && Word(avr->flash + pc) == kJumpToSelf) break;
    traces ? StepAndTrace() : avr->run(avr);
    ++executed;
    // The stack pointer is half written from a write of its high byte to one of its low.
    const uint16_t out = Word(avr->flash + pc) & kOutMask;
    if (out == kOutToHigh || out == kOutToLow) is_half_written = out == kOutToHigh;
    if (!is_half_written && Word(avr->data + R_SPL) < lowest) lowest = Word(avr->data + R_SPL);

    if (avr->state == cpu_Crashed) Crash("the core stopped", pc);
    if (avr->pc == 0) Crash("the program restarted", pc);
    if (avr->pc >= code_end) Crash("a jump out of the code", pc);
    if (avr->cycle > kCycleLimit) Crash("the program does not end", pc);
    if (was_enabled && avr->sreg[S_I]) {
      const uint16_t sp = Word(avr->data + R_SPL);
      if (sp > avr->ramend) Crash("the stack pointer is beyond memory", pc);
      if (sp < data_end + kOverwrittenBytes) Crash("the stack overflowed", pc);
      memset(avr->data + sp + 1 - kOverwrittenBytes, 0xA5, kOverwrittenBytes);
    }
  }
  if (measures) printf("executed %llu\nstack %d\n", executed, avr->ramend - lowest);
  return status;
}
