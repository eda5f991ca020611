JOBS ?= $(shell nproc)
PYTHON := .venv/bin/python

.PHONY: demo setup test test-jittor bench lint format build clean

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

bench: setup
	$(PYTHON) benchmarks/compare.py
	ASCTWIN_SOC=910B $(PYTHON) benchmarks/library.py
	ASCTWIN_SOC=950 $(PYTHON) benchmarks/library.py
	$(PYTHON) benchmarks/python_calls.py
	$(PYTHON) benchmarks/python_kernels.py
	$(PYTHON) benchmarks/aclnn.py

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
