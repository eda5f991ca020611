# All that building and running asctwin needs, for a system without Debian's packages.
name: asctwin
channels: [conda-forge]
dependencies:
  - python>=3.10
  - pip
  - gxx
  - clangxx
  - clangdev
  - cmake
  - ninja
  - pkg-config
  - cli11
  - elfutils
  # pkg-config only finds elfutils together with these three.
  - liblzma-devel
  - zlib
  - zstd
  - fmt
  - libboost-devel
  - libhwy
  - nlohmann_json
  - xxhash
