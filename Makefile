JOBS ?= $(shell nproc)
PYTHON := .venv/bin/python

.PHONY: demo setup test test-jittor test-aarch64 wheel sanitize fuzz bench lint format build clean

demo: build
	scripts/demo.sh

setup: build
	scripts/install-python.sh
	cmake -S . -B build -DASCTWIN_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(PYTHON)"
	cmake --build build -j $(JOBS) --target library _native

test: setup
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

sanitize: setup
	JOBS=$(JOBS) scripts/sanitize.sh

fuzz: setup
	scripts/fuzz.sh

bench: setup
	build/bin/asctwin run benchmarks/endurance.asc -- 8 1000000
	$(PYTHON) benchmarks/report.py

lint: setup
	scripts/lint.sh

format: setup
	scripts/lint.sh --fix

build:
	scripts/install-packages.sh
	cmake -S . -B build -G Ninja -DASCTWIN_TESTS=ON
	cmake --build build -j $(JOBS) --target asctwin_cli

clean:
	rm -rf build
