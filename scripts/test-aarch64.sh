#!/usr/bin/env bash
# Cross-compiles asctwin for aarch64, and runs the C++ tests and two operators under qemu-user. It needs Debian.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-packages.sh g++-aarch64-linux-gnu qemu-user

deps=$PWD/.deps/aarch64
root=$deps/root
build=$PWD/build/aarch64
resources=$(realpath "$(clang++ -print-resource-dir)")

# Installing these would replace the machine's own libclang, so they are unpacked into a folder.
unpack_libraries() {
  local apt=(apt-get -qq -o "Dir::State=$deps/apt" -o "Dir::State::status=$deps/apt/status" -o "Dir::Cache=$deps/apt"
    -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$deps"/apt/{lists,archives}/partial "$root"
  touch "$deps/apt/status"
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends libc6-dev libhwy-dev libboost-context-dev libfmt-dev \
    libcli11-dev nlohmann-json3-dev libdw-dev libxxhash-dev libgtest-dev libopenblas0-pthread libclang-dev
  for package in "$deps"/apt/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
  find "$root" -type l -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
  ln -sf openblas-pthread/libopenblas.so.0 "$root/usr/lib/aarch64-linux-gnu/"
  rm -rf "$deps/apt"
  touch "$deps/unpacked"
}

write_script() {
  printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "${@:2}")" >"$1"
  chmod +x "$1"
}

[[ -e $deps/unpacked ]] || unpack_libraries
cmake -S . -B "$build" -G Ninja --toolchain "$PWD/cmake/aarch64.cmake" -DASCTWIN_TESTS=ON
cmake --build "$build" -j "${JOBS:-$(nproc)}" --target asctwin_cli tests/all

# The emulated asctwin starts native compilers that write aarch64 code. It can only start its own tool through qemu.
emulated=(qemu-aarch64 -cpu neoverse-n1 -L "$root")
libraries=-Wl,-rpath-link,$root/usr/lib/aarch64-linux-gnu:$root/lib/aarch64-linux-gnu
mkdir -p "$deps/bin"
write_script "$deps/bin/clang++" "$(command -v clang++)" --target=aarch64-linux-gnu -Qunused-arguments "$libraries" \
  -resource-dir "$root$resources"
write_script "$deps/bin/g++" aarch64-linux-gnu-g++ --sysroot "$root"
tool=$build/libexec/asctwin-ast
[[ $(head -c 2 "$tool") == '#!' ]] || mv "$tool" "$tool.aarch64"
write_script "$tool" "${emulated[@]}" "$tool.aarch64"
export PATH=$deps/bin:$PATH ASCTWIN_CACHE=$build/cache
unset CXX

ctest --test-dir "$build" -j "${JOBS:-$(nproc)}" --output-on-failure
.venv/bin/python tests/aarch64/operators.py "${emulated[@]}" "$build/bin/asctwin"
