import numpy as np

__golden__ = {"kernel": {"index_put_v2": "golden"}}


def golden(x, value, indexed_sizes, indexed_strides, indices, accumulate):
    remaining = iter(indices)
    where = tuple(next(remaining) if is_indexed else slice(None) for is_indexed in indexed_sizes)
    if accumulate:
        np.add.at(x, where, value)
    else:
        x[where] = value
    return x
