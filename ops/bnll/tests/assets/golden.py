import numpy as np

__golden__ = {"kernel": {"bnll": "golden"}}


def golden(x):
    return np.logaddexp(0, x.astype(np.float64))
