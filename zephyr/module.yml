name: rung
build:
  cmake: tools/packaging/zephyr
  kconfig: tools/packaging/zephyr/Kconfig
