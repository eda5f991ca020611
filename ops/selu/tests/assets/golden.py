import numpy as np

__golden__ = {"kernel": {"selu": "golden"}}


def golden(x):
    wide = x.astype(np.float64)
    y = 1.0507009873554805 * np.where(wide > 0, wide, 1.6732632423543772 * np.expm1(wide))
    return np.trunc(y) if x.dtype.kind == "i" else y
