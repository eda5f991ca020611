import ml_dtypes
import numpy as np

__golden__ = {"kernel": {"grouped_dynamic_mx_quant": "golden"}}


def quantised(block, target, scale_alg):
    """Its elements, and the bits of each column's scale."""
    largest, limit = abs(block).max(0), float(ml_dtypes.finfo(target).max)
    exponent = np.ceil(np.log2(largest / limit)) if scale_alg else np.floor(np.log2(largest)) - np.floor(np.log2(limit))
    exponent = np.maximum(exponent, -127)
    return np.clip(block / 2**exponent, -limit, limit).astype(target), exponent + 127


def golden(x, group_index, dst_type, scale_alg):
    target = {35: ml_dtypes.float8_e5m2, 36: ml_dtypes.float8_e4m3fn}[dst_type]
    y = np.zeros(x.shape, target)
    scales = np.full((len(x) // 64 + len(group_index), x.shape[1], 2), 0x7F, np.uint8)
    for group, (start, end) in enumerate(zip([0, *group_index], group_index)):
        own = scales[start // 64 + group :][: (end - start + 63) // 64]
        own[...] = 0
        for number, first in enumerate(range(start, end, 32)):
            rows = slice(first, min(first + 32, end))
            y[rows], own[number // 2, :, number % 2] = quantised(x[rows].astype(np.float64), target, scale_alg)
    return y, scales
