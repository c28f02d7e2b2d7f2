// The functions that a program may call without defining them: putchar, and what a C compiler calls
// of its own accord. They take the first addresses of code, from 1.

#ifndef TOY16_SIM_ROM_H_
#define TOY16_SIM_ROM_H_

#include <span>

namespace toy16::sim {

class Cpu;

struct RomRoutine {
  const char* name;
  void (*run)(Cpu& cpu);
};

std::span<const RomRoutine> RomRoutines();

}  // namespace toy16::sim

#endif  // TOY16_SIM_ROM_H_
