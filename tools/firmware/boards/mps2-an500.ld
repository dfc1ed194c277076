/* Arm MPS2 with a Cortex-M7 */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4096K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4096K
}
INCLUDE sections.ld
