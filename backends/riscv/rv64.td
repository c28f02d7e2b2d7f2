// RISC-V with 64-bit registers.

defvar XLen = 64;
include "riscv.td"
