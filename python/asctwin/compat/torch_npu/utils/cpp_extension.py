"""Extensions of setuptools, with the folders and libraries of PyTorch and of the device."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from asctwin import toolkit_home
from torch.utils import cpp_extension as TorchExtension

PYTORCH_NPU_INSTALL_PATH = str(Path(__file__).resolve().parents[1])


def NpuExtension(name: str, sources: list[str], *args: Any, **kwargs: Any) -> Any:
    """Takes what `torch.utils.cpp_extension.CppExtension` does."""
    package, toolkit = Path(PYTORCH_NPU_INSTALL_PATH), toolkit_home().resolve()
    added: dict[str, list[Any]] = {
        "include_dirs": [package / "include", package / "include/third_party/acl/inc", toolkit / "include"],
        "library_dirs": [package / "lib", toolkit / "lib64"],
        "libraries": ["torch_npu", "ascendcl"],
    }
    for option, values in added.items():
        kwargs[option] = [*kwargs.get(option, []), *map(str, values)]
    return TorchExtension.CppExtension(name, sources, *args, **kwargs)
