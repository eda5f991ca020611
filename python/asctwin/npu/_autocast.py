"""What `torch.autocast("npu")` does to each operator. Those not named here run in their operands' types."""

from __future__ import annotations

from functools import partial, reduce
from typing import Any, Callable

import torch

LOWER_PRECISION = """
    addbmm addmm addmv addr baddbmm bmm conv1d conv2d conv3d conv_tbc conv_transpose1d conv_transpose2d
    conv_transpose3d convolution einsum gru_cell linalg_multi_dot linalg_vecdot linear lstm_cell matmul mm mv prelu
    rnn_relu_cell rnn_tanh_cell scaled_dot_product_attention
""".split()
FLOAT32 = """
    acos asin binary_cross_entropy binary_cross_entropy_with_logits cdist cosh cosine_embedding_loss cosine_similarity
    cross_entropy_loss cumprod cumsum dist erfinv exp expm1 group_norm hinge_embedding_loss huber_loss kl_div l1_loss
    layer_norm linalg_matrix_norm linalg_vector_norm log log10 log1p log2 log_softmax logsumexp margin_ranking_loss
    mse_loss multi_margin_loss multilabel_margin_loss nll_loss nll_loss2d norm pdist poisson_nll_loss pow prod
    reciprocal renorm rsqrt sinh smooth_l1_loss soft_margin_loss softmax softplus sum tan triplet_margin_loss
""".split()
WIDEST = "addcdiv addcmul atan2 bilinear cross dot grid_sampler index_put scatter_add tensordot vdot".split()

_library = torch.library.Library("aten", "IMPL")
_KEY = torch._C.DispatchKeySet(torch._C.DispatchKey.AutocastPrivateUse1)


def _is_eligible(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.is_npu and value.is_floating_point() and value.itemsize < 8


def _cast(value: Any, dtype: torch.dtype) -> Any:
    if isinstance(value, list):
        return [_cast(element, dtype) for element in value]
    return value.to(dtype) if _is_eligible(value) else value


def _widest(args: tuple[Any, ...]) -> torch.dtype:
    types = (value.dtype for value in args if _is_eligible(value))
    return reduce(torch.promote_types, types, torch.get_autocast_dtype("npu"))


def _run(operator: Any, choose: Callable[[tuple[Any, ...]], torch.dtype], /, *args: Any, **kwargs: Any) -> Any:
    with torch._C._ExcludeDispatchKeyGuard(_KEY):
        dtype = choose(args)
        return operator(*(_cast(value, dtype) for value in args), **kwargs)


def register() -> None:
    policies: list[tuple[list[str], Callable[[tuple[Any, ...]], torch.dtype]]] = [
        (LOWER_PRECISION, lambda _: torch.get_autocast_dtype("npu")),
        (FLOAT32, lambda _: torch.float32),
        (WIDEST, _widest),
    ]
    for names, choose in policies:
        for name in names:
            packet = getattr(torch.ops.aten, name)
            for operator in (getattr(packet, overload) for overload in packet.overloads()):
                # Some overloads exist only in TorchScript, and an `out=` has settled the type.
                if torch._C._dispatch_has_kernel(operator.name()) and not operator._schema.is_mutable:
                    _library.impl(operator, partial(_run, operator, choose), "AutocastPrivateUse1")
