#!/usr/bin/env bash
# Formats and linters, on all code. With --fix, only applies the formats.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

if [[ ${1:-} == --fix ]]; then
  files '*.h' '*.cpp' '*.asc' | xargs -0 clang-format -i
  exec .venv/bin/python -m ruff format
fi

files '*.h' '*.cpp' '*.asc' | xargs -0 clang-format --dry-run --Werror
.venv/bin/python -m ruff format --check
.venv/bin/python -m ruff check
.venv/bin/python -m mypy
.venv/bin/python scripts/tidy.py
