#!/usr/bin/env bash
# Writes to dist/ a wheel for every Python from 3.10 on, which holds the libraries that asctwin links.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-packages.sh

tools=$PWD/.deps/wheel
[[ -x $tools/bin/auditwheel ]] || { python3 -m venv "$tools" && "$tools/bin/pip" install -q auditwheel patchelf; }
rm -rf build/wheel/plain
"$tools/bin/pip" wheel --no-deps -w build/wheel/plain . \
  --config-settings wheel.py-api=cp310 --config-settings build-dir=build/wheel/cmake

# The wheel has its own libraries already, and the user's PyTorch brings the others.
excluded=()
for library in 'libasctwin_*' 'libascendcl.so' 'libnnopbase.so' 'libopapi.so' 'libc10.so' 'libtorch*'; do
  excluded+=(--exclude "$library")
done
PATH=$tools/bin:$PATH auditwheel repair "${excluded[@]}" -w dist build/wheel/plain/*.whl
