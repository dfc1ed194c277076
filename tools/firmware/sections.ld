/* The layout that all boards share. A board's script names its FLASH and RAM, and includes this. */
ENTRY(reset)

SECTIONS
{
  .text : {
    KEEP(*(.vectors))
    *(.text .text.* .rodata .rodata.*)
    . = ALIGN(4);
    constructors_start = .;
    KEEP(*(SORT(.init_array.*)))
    KEEP(*(.init_array))
    constructors_end = .;
  } > FLASH

  .data : ALIGN(8) {
    data_start = .;
    *(.data .data.*)
    . = ALIGN(8);
    data_end = .;
  } > RAM AT > FLASH
  data_source = LOADADDR(.data);

  .bss (NOLOAD) : ALIGN(8) {
    bss_start = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(8);
    bss_end = .;
  } > RAM

  /* There is no heap: the stack has all that is left. */
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
  ASSERT(stack_top - bss_end >= 4096, "less than 4 KB of RAM is left for the stack")

  /DISCARD/ : { *(.ARM.exidx*) }
}
