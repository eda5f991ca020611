import numpy as np

__golden__ = {"kernel": {"softsign_grad": "golden"}}


def golden(gradients, features):
    return gradients.astype(np.float64) / (1 + abs(features.astype(np.float64))) ** 2
