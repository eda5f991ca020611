"""What all native operators share."""

import ctypes

import pytest
import torch
from harness import NULL, ROWS, acl, call, junk_like, refused, sample, strided


@pytest.mark.parametrize("name", ROWS)
def test_a_failed_first_phase_leaves_a_null_executor(name):
    parameters = ROWS[name][3].split(", ")
    nothing = [ctypes.c_double(0) if one.split()[-2] in ("float", "double") else None for one in parameters]
    size, executor = ctypes.c_uint64(7), ctypes.c_void_p(7)
    library = acl().library
    assert (
        getattr(library, f"aclnn{name}GetWorkspaceSize")(*nothing, ctypes.byref(size), ctypes.byref(executor)) == NULL
    )
    assert (size.value, executor.value) == (0, None)
    assert b"must not be null" in library.aclGetRecentErrMsg()
    assert getattr(library, f"aclnn{name}")(None, size, executor, None) == NULL


def test_views_and_refusals():
    x = sample((3, 4))
    out = strided(junk_like(x.half()))
    call("Cast", strided(x), torch.float16, out)
    assert torch.equal(out, x.half())
    refused("out must have the shape [3, 4], but has [4]", "Cast", x, torch.float16, out[0])
    refused("out: an output's elements must not share memory", "Cast", x, torch.float16, out[0].expand(3, 4))
    refused("self must be one of float32, float16", "Cast", x.to(torch.complex64), torch.float16, out)
