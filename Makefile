JOBS ?= $(shell nproc)
PYTHON := .venv/bin/python

.PHONY: demo setup test test-jittor test-aarch64 wheel sanitize fuzz bench lint format tools build clean

demo: build
	scripts/demo.sh

setup: build
	scripts/install-python.sh
	cmake -S . -B build -DASCTWIN_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(PYTHON)"
	cmake --build build -j $(JOBS) --target library _native

test: setup tools
	cmake --build build -j $(JOBS)
	scripts/lint.sh
	ctest --test-dir build -j $(JOBS) --output-on-failure
	$(PYTHON) -m pytest -n $(JOBS) --dist loadfile

test-jittor: build
	cmake --build build -j $(JOBS) --target library
	scripts/test-jittor.sh

test-aarch64:
	scripts/install-python.sh
	JOBS=$(JOBS) scripts/test-aarch64.sh

wheel:
	scripts/make-wheel.sh

sanitize: setup tools
	JOBS=$(JOBS) scripts/sanitize.sh

fuzz: setup
	scripts/fuzz.sh

bench: setup
	build/bin/asctwin run benchmarks/endurance.asc -- 8 1000000
	$(PYTHON) benchmarks/report.py

lint: setup tools
	scripts/lint.sh

format: setup tools
	scripts/lint.sh --fix

# Only the linters and tests use these. They come after the build's packages, since apt runs once at a time.
tools: build
	scripts/install-packages.sh clang-format clang-tidy clangd gdb chromium zsh

build:
	scripts/install-packages.sh
	cmake -S . -B build -G Ninja -DASCTWIN_TESTS=ON
	cmake --build build -j $(JOBS) --target asctwin_cli

clean:
	rm -rf build
