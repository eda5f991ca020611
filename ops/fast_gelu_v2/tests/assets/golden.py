import numpy as np

__golden__ = {"kernel": {"fast_gelu_v2": "golden"}}


def golden(x):
    x = x.astype(np.float64)
    t = np.minimum(0.7071 * abs(x), 1.769) - 1.769
    return x * (np.sign(x) * (0.5 - 0.1444 * t**2) + 0.5)
