import numpy as np

__golden__ = {"kernel": {"relu6": "golden"}}


def golden(x):
    return np.clip(x.astype(np.float64), 0, 6)
