/* Arm MPS3 with a Cortex-M55, using its tightly coupled memories */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 512K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 512K
}
INCLUDE sections.ld
