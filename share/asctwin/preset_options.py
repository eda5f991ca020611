"""Prints the variables of a CMakePresets.json as options of cmake. The build.sh that msopgen writes asks for them."""

import json
import sys
from pathlib import Path

presets = Path(sys.argv[1]).absolute()
for name, given in json.loads(presets.read_bytes())["configurePresets"][0].get("cacheVariables", {}).items():
    value = given["value"] if isinstance(given, dict) else given
    print(f"-D{name}={value}".replace("${sourceDir}", str(presets.parent)))
