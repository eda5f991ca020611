import numpy as np

__golden__ = {"kernel": {"split_jagged_tensor": "golden"}}


def golden(values, offsets, offsetLen, nPrefixToRight):
    goes_left = []
    for left, right in np.diff(np.reshape(offsets, (2, offsetLen))).T:
        prefix = min(right, nPrefixToRight)
        goes_left.append(np.repeat([False, True, False], [prefix, left, right - prefix]))
    goes_left = np.concatenate(goes_left)
    return values[goes_left], values[~goes_left]
