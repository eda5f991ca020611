#!/usr/bin/env bash
# Runs each libFuzzer target of tests/fuzz for MINUTES (default: 20), or only the targets that are named.
# The target "instructions" is the property test of that folder instead, with a million instructions.
# What a target has learnt, and any input that broke it, stays in build/fuzz/TARGET.
set -euo pipefail
cd "$(dirname "$0")/.."

# These are compiled with the fuzzer's instrumentation. All else comes from the libraries of the ordinary build.
declare -A sources=(
  [rewriter]="src/toolchain/lower/*.cpp"
  [npy]="src/cli/npy.cpp src/framework/operator/tensor_argument.cpp"
)

seed_rewriter() {
  for source in examples/*.asc tests/programs/{kernel,simt}/*; do
    grep -v '^#include' "$source" | clang++ -E -P -w -x c++ -Ibuild/include -DASCTWIN_KEEP_KEYWORDS -include \
      include/asctwin/kernel/language/keywords.h - | split -l 25 - "$1/$(basename "$source")."
  done
}

seed_npy() {
  .venv/bin/python -c 'import numpy, sys
for number, kind in enumerate(["<f2", ">f4", "u1", "?", ">c8", "V1", "V2"]):
    numpy.save(f"{sys.argv[1]}/{number}", numpy.zeros((2, 3, 2)[: number % 4], kind, "CF"[number % 2]))' "$1"
}

for target in ${*:-instructions ${!sources[@]}}; do
  if [[ $target == instructions ]]; then
    cmake --build build --target instruction_fuzz
    ASCTWIN_FUZZ_INSTRUCTIONS=${ASCTWIN_FUZZ_INSTRUCTIONS:-1000000} ctest --test-dir build -R '^instruction_fuzz$' --output-on-failure
    continue
  fi
  folder=build/fuzz/$target
  mkdir -p "$folder/corpus"
  "seed_$target" "$folder/corpus"
  clang++ -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS \
    -Isrc -Ibuild/include "tests/fuzz/${target}_fuzzer.cpp" ${sources[$target]} -o "$folder/fuzzer" \
    -Lbuild/lib64 -Wl,-rpath,"$PWD/build/lib64" -lnnopbase -lascendcl -lasctwin_device -lfmt
  "$folder/fuzzer" -max_total_time=$((${MINUTES:-20} * 60)) -timeout=10 -max_len=2048 -verbosity=0 \
    -print_funcs=0 -print_final_stats=1 -artifact_prefix="$folder/" "$folder/corpus"
done
