"""Copies into an unpacked wheel the licences of the libraries that it holds: add_licences.py FOLDER."""

import importlib.metadata
import json
import shutil
import sys
from pathlib import Path

# These are compiled in from their headers, so auditwheel does not list them.
HEADER_PACKAGES = ["libcli11-dev", "nlohmann-json3-dev"]


def bundled_packages(dist_info: Path) -> list[str]:
    """The system's packages that auditwheel has taken a library from."""
    components = json.loads((dist_info / "sboms/auditwheel.cdx.json").read_text())["components"]
    return [each["name"] for each in components if not each["purl"].startswith("pkg:pypi/")]


def main() -> None:
    (dist_info,) = Path(sys.argv[1]).glob("*.dist-info")
    licences = dist_info / "licenses"
    # Debian's files refer to this folder for the long texts.
    shutil.copytree("/usr/share/common-licenses", licences / "common-licenses")
    for package in bundled_packages(dist_info) + HEADER_PACKAGES:
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", licences / package)
    (nanobind,) = (file for file in importlib.metadata.files("nanobind") or [] if file.parent.name == "licenses")
    (licences / "nanobind").write_text(nanobind.read_text())


if __name__ == "__main__":
    main()
