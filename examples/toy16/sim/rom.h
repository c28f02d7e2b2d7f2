// The functions that a program may call without defining them: putchar, and what a C compiler calls
// of its own accord. They lie two bytes apart, in the order in which start.s names them.

#ifndef TOY16_SIM_ROM_H_
#define TOY16_SIM_ROM_H_

#include <cstdint>
#include <span>

namespace toy16::sim {

class Cpu;

inline constexpr uint16_t kRomStart = 0xff00;

using RomRoutine = void (*)(Cpu& cpu);

std::span<const RomRoutine> RomRoutines();

}  // namespace toy16::sim

#endif  // TOY16_SIM_ROM_H_
