/* Data comes before code, so that 16-bit addresses reach it all. */
SECTIONS {
  . = 0x10000;
  .data : { *(.rodata*) *(.data*) *(.bss*) }
  .text : ALIGN(4096) { *(.text*) }
  .rom 0x20000 : { *(.rom*) }
  /DISCARD/ : { *(.note*) }
}
