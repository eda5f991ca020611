#!/usr/bin/env bash
# Installs the system packages that are missing, with any further ones that it is given. Without apt, it names them.
set -euo pipefail

packages=(g++ clang cmake make ninja-build pkg-config git python3 python3-dev python3-venv
  libhwy-dev libboost-context-dev libfmt-dev libcli11-dev nlohmann-json3-dev libdw-dev libxxhash-dev libgtest-dev
  libopenblas-dev libclang-dev libclang-rt-dev "$@")

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
  # CMake goes on to name the libraries that it cannot find.
  for program in c++ cmake ninja pkg-config; do
    command -v "$program" >/dev/null && continue
    echo "$program is missing. Install your system's equivalents of: ${packages[*]}" >&2
    exit 1
  done
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=()
if ((EUID != 0)); then
  command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]}" >&2; exit 1; }
  as_root=(sudo)
fi
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
