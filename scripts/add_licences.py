"""Copies into an unpacked wheel the licences of the libraries that it holds: add_licences.py FOLDER."""

import importlib.metadata
import shutil
import subprocess
import sys
from pathlib import Path

# These are compiled in from their headers.
HEADER_PACKAGES = {"libcli11-dev", "nlohmann-json3-dev"}


def packages_of(library: Path) -> set[str]:
    """auditwheel has given libdw.so.1 a name such as libdw-0-f770356f.188.so."""
    owners = subprocess.check_output(["dpkg-query", "--search", f"*/{library.name.split('-')[0]}.so.*"], text=True)
    return {line.split(":")[0] for line in owners.splitlines()}


def main() -> None:
    wheel = Path(sys.argv[1])
    (dist_info,) = wheel.glob("*.dist-info")
    licences = dist_info / "licenses"
    # Debian's files refer to this folder for the long texts.
    shutil.copytree("/usr/share/common-licenses", licences / "common-licenses")
    for package in HEADER_PACKAGES.union(*map(packages_of, wheel.glob("*.libs/*"))):
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", licences / package)
    (nanobind,) = (file for file in importlib.metadata.files("nanobind") or [] if file.parent.name == "licenses")
    (licences / "nanobind").write_text(nanobind.read_text())


if __name__ == "__main__":
    main()
