"""torch_npu's own operators, which tests compare kernels with. Each is a formula in PyTorch's operators.

Importing this defines them as `torch.ops.npu.*`.
"""

from asctwin.npu.operators import activations, attention, caches, formats, moe, norms, products, quantization, rotary
from asctwin.npu.operators.registry import PUBLIC

__all__ = [
    "PUBLIC",
    "activations",
    "attention",
    "caches",
    "formats",
    "moe",
    "norms",
    "products",
    "quantization",
    "rotary",
]
