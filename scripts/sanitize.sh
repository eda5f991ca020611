#!/usr/bin/env bash
# Builds asctwin with g++'s sanitizers, and runs the C++ tests and the tests of running programs on each build.
set -euo pipefail
cd "$(dirname "$0")/.."

# Kernels crash on purpose, and their frames are then dropped with what they own.
export ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0:handle_segv=0:handle_sigfpe=0:allocator_may_return_null=1
export TSAN_OPTIONS=halt_on_error=1:handle_segv=0:handle_sigfpe=0:report_signal_unsafe=0:allocator_may_return_null=1
# Otherwise each of the thousands of test programs would sleep for a second as it exits.
TSAN_OPTIONS+=:atexit_sleep_ms=0
export UBSAN_OPTIONS=print_stacktrace=1

# A sanitizer holds freed memory back, has frames on a core's stack, and delays the signal that stops a kernel.
unfit="memory_stays_flat or overflows_its_stack or never_ends or polls_for_ever"
# Its library is missing from builds that are not asctwin's, and makes the linker warn.
unfit+=" or plain_compiler or plain_gcc or installed_toolkit or shared"

jobs=${JOBS:-$(nproc)}
for sanitizers in ${SANITIZERS:-address,undefined thread}; do
  build=build/sanitize-${sanitizers%,*}
  cmake -S . -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=g++ -DASCTWIN_TESTS=ON -DASCTWIN_SANITIZE="$sanitizers"
  cmake --build "$build" -j "$jobs"
  ctest --test-dir "$build" -j "$jobs" --output-on-failure
  ASCTWIN=$PWD/$build/bin/asctwin .venv/bin/python -m pytest -n "$jobs" --dist loadfile -k "not ($unfit)" \
    tests/{check/test_checker,device/test_threads,graph/test_graphs,ops/test_library,toolchain/test_programs}.py \
    tests/runtime/test_{endurance,host_api}.py
done
