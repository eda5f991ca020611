"""Stands in for the vendor's torch_npu, whose import scripts use to get the `npu` device."""

import sys
from importlib.util import module_from_spec
from typing import Any

from asctwin.npu import _vendor_package


def __getattr__(name: str) -> Any:
    raise AttributeError(f"asctwin's stand-in for torch_npu does not implement torch_npu.{name}")


if (_real := _vendor_package.find()) is not None and _real.loader is not None:
    # It is later on the path. PyTorch must not be imported yet, since its entry point for it would find this module.
    sys.modules[__name__] = module_from_spec(_real)
    _real.loader.exec_module(sys.modules[__name__])
else:
    import torch
    from asctwin.npu import _registration, _startup, operators

    try:
        _registration.register()
    except RuntimeError as error:
        raise ImportError(str(error), name=__name__) from None
    npu = sys.modules[f"{__name__}.npu"] = torch.npu
    sys.modules.update({f"{__name__}.npu.{name}": getattr(npu, name) for name in npu.SUBMODULES})
    _startup.load_extension_support()

    globals().update(operators.PUBLIC)
    from . import _torchair, contrib, profiler, utils, version  # noqa: F401
    from .version import __version__  # noqa: F401
