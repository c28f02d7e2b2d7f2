// RISC-V with 32-bit registers.

defvar XLen = 32;
include "riscv.td"
