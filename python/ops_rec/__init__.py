"""Operators for recommendation models, as `torch.ops.ops_rec`. They run the library's Ascend C kernels."""

from ops_rec import ascendc

__all__ = ["ascendc"]
