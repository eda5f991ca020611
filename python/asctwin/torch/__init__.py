"""Ascend C operators as PyTorch operators. Importing this defines `torch.ops.asctwin`."""

from asctwin.torch import _library
from asctwin.torch._register import register

__all__ = ["register"]

_library.define()
