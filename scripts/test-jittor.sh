#!/usr/bin/env bash
# Installs Jittor in an environment of its own, and runs its Ascend tests on this checkout's build.
set -euo pipefail
cd "$(dirname "$0")/.."

environment=$PWD/.deps/jittor
if ! cmp -s tests/jittor/requirements.txt "$environment/requirements.txt"; then
  python3 -m venv "$environment"
  "$environment/bin/python" -m pip install -q -r tests/jittor/requirements.txt
  cp tests/jittor/requirements.txt "$environment/"
fi

unset tikcc_path
export nvcc_path= use_mpi=0
eval "$(build/bin/asctwin env)"
# Jittor would remember a JITTOR_HOME in the user's own home, and name its cache after the git branch.
export HOME=$environment/home cache_name=default
unset JITTOR_HOME PYTHONPATH
mkdir -p "$HOME"
exec "$environment/bin/python" tests/jittor/run.py build/jittor
