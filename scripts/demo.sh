#!/usr/bin/env bash
# Runs an operator against its reference, and then shows a fault being caught.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/build/bin:$PATH

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

rm -rf build/demo
mkdir -p build/demo
show asctwin new build/demo/scale
show asctwin build build/demo/scale -o build/demo/package
show env ASCEND_CUSTOM_OPP_PATH=build/demo/package asctwin run examples/call_operator.cpp

status=0
show asctwin run examples/missing_flag.asc || status=$?
echo "exit status $status"
((status == 3))
