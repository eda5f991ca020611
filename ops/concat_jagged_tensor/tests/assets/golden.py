import numpy as np

__golden__ = {"kernel": {"concat_jagged_tensor": "golden"}}


def golden(values, offsets, offsetLen, nPrefixFromRight):
    a, b = (np.split(part, ends[1:-1]) for part, ends in zip(values, np.reshape(offsets, (2, offsetLen))))
    return np.concatenate(
        [rows for left, right in zip(a, b) for rows in (right[:nPrefixFromRight], left, right[nPrefixFromRight:])]
    )
