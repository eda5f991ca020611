"""asctwin builds, runs and checks Ascend C operators on the CPU."""

from pathlib import Path

__all__ = ["toolkit_home"]


def toolkit_home() -> Path:
    """The folder with asctwin's bin, include and lib64."""
    return Path(__file__).resolve().parent / "toolkit"
