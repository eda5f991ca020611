import numpy as np

__golden__ = {"kernel": {"celu": "golden"}}


def golden(x, alpha1, alpha2, alpha3):
    x = x.astype(np.float64)
    return np.where(x >= 0, alpha3 * x, alpha1 * np.expm1(x / alpha2))
