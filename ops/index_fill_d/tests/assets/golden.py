import numpy as np

__golden__ = {"kernel": {"index_fill_d": "golden"}}


def golden(x, assist1, assist2):
    return np.where(assist1 > 0, x, assist2)
