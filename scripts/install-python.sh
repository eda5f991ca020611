#!/usr/bin/env bash
# Makes .venv, with PyTorch, the tools of requirements-dev.txt, and this checkout's asctwin.
set -euo pipefail
cd "$(dirname "$0")/.."

has_torch() { "$1" -c 'import importlib.util as u, sys; sys.exit(u.find_spec("torch") is None)' 2>/dev/null; }

# PyTorch's PyPI build takes several GB, so an installed one or conda-forge's CPU build comes first.
if ! has_torch .venv/bin/python; then
  base=python3
  conda=$(command -v micromamba || command -v conda || true)
  if ! has_torch python3 && [[ -n $conda ]]; then
    base=$PWD/.deps/pytorch/bin/python
    has_torch "$base" || "$conda" create -y -q -p "$PWD/.deps/pytorch" --override-channels -c conda-forge python=3.11 pytorch-cpu numpy
  fi
  "$base" -m venv --clear --system-site-packages .venv
  if has_torch "$base" && ! has_torch .venv/bin/python; then
    # The base is itself a virtual environment, whose packages a new one does not inherit.
    "$base" -c 'import importlib.util as u, pathlib; print(pathlib.Path(u.find_spec("torch").origin).parents[1])' \
      >"$(.venv/bin/python -c 'import site; print(site.getsitepackages()[0])')/pytorch.pth"
  fi
  has_torch .venv/bin/python || .venv/bin/python -m pip install -q torch
fi

if ! cmp -s requirements-dev.txt .venv/requirements-dev.txt; then
  .venv/bin/python -m pip install -q -r requirements-dev.txt
  cp requirements-dev.txt .venv/
fi
# This gives the sources and the entry points of pyproject.toml. The toolkit is the build folder, so CMake does not run.
if ! cmp -s pyproject.toml .venv/pyproject.toml; then
  # pip would write its script through the link.
  rm -f .venv/bin/asctwin
  .venv/bin/python -m pip install -q --no-deps --no-build-isolation --editable . \
    --config-settings wheel.cmake=false --config-settings editable.mode=inplace
  cp pyproject.toml .venv/
fi
ln -sfn ../../build/bin/asctwin .venv/bin/asctwin
ln -sfn ../../build python/asctwin/toolkit
for folder in include lib; do
  ln -sfn ../../toolkit/python/site-packages/torch_npu/$folder python/asctwin/compat/torch_npu/$folder
done
echo "$PWD/python/asctwin/compat" >"$(.venv/bin/python -c 'import site; print(site.getsitepackages()[0])')/asctwin-compat.pth"
