/* The micro:bit's memory, which the MPS2 boards have too. */
MEMORY {
  FLASH (rx) : ORIGIN = 0, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(ResetHandler)

SECTIONS {
  .text : {
    KEEP(*(.vectors))
    *(.text .text.*)
    *(.rodata .rodata.*)
    . = ALIGN(4);
    steps_start = .;
    KEEP(*(.steps))
    steps_end = .;
  } > FLASH

  .data : ALIGN(4) {
    data_start = .;
    *(.ramfunc)
    *(.data .data.*)
    . = ALIGN(4);
    data_end = .;
  } > RAM AT > FLASH
  data_image = LOADADDR(.data);

  .bss (NOLOAD) : ALIGN(4) {
    bss_start = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(4);
    bss_end = .;
  } > RAM

  stack_top = ORIGIN(RAM) + LENGTH(RAM);

  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
