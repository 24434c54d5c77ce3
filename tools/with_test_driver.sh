#!/bin/sh
# with_test_driver.sh COMMAND...: runs COMMAND on the lavapipe in .deps/mesa, if it is installed. The WebGPU tests take
# two to seven times as long on Debian 12's.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
if [ -f "$root/.deps/mesa/installed" ]; then
  export VK_DRIVER_FILES="$root/.deps/mesa/share/vulkan/icd.d/lvp_icd.x86_64.json"
  export LSAN_OPTIONS="suppressions=$root/tests/driver_leaks.supp:print_suppressions=0"
fi
exec "$@"
