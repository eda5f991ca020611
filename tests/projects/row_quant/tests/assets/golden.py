import numpy as np


def golden(x):
    x = x.astype(np.float64)
    normal = x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-6)
    scale = abs(normal).max(-1) / 127
    return np.rint(normal / scale[:, None]).astype(np.int8), scale
