#!/usr/bin/env bash
# Writes to dist/ a wheel for every Python from 3.10 on, which holds the libraries that asctwin links. It needs Debian
# or Ubuntu, whose packages say what their licences are.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-packages.sh

tools=$PWD/.deps/wheel
python3 -m venv "$tools"
"$tools/bin/pip" install -q auditwheel nanobind patchelf wheel
rm -rf build/wheel/{plain,repaired,unpacked}
"$tools/bin/pip" wheel --no-deps -w build/wheel/plain . \
  --config-settings wheel.py-api=cp310 --config-settings build-dir=build/wheel/cmake

# The wheel has its own libraries already, and the user's PyTorch brings the others.
excluded=()
for library in 'libasctwin_*' 'libascendcl.so' 'libnnopbase.so' 'libopapi.so' 'libc10.so' 'libtorch*'; do
  excluded+=(--exclude "$library")
done
PATH=$tools/bin:$PATH auditwheel repair "${excluded[@]}" -w build/wheel/repaired build/wheel/plain/*.whl

"$tools/bin/wheel" unpack -d build/wheel/unpacked build/wheel/repaired/*.whl
"$tools/bin/python" scripts/add_licences.py build/wheel/unpacked/*
mkdir -p dist
"$tools/bin/wheel" pack -d dist build/wheel/unpacked/*
