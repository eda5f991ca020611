"""What Jittor's tests must do, in the release that requirements.txt names."""

TESTS = 118

WITHOUT_CALLS = {
    "test_acl.TestACL.test_array",
    "test_acl.TestACL.test_array_cast",
    "test_acl.TestACL.test_meminfo",
    "test_aclop.TestACL.test_array",
    "test_aclop.TestACL.test_array_cast",
}
"""These only copy memory or print."""

_NO_ATTENTION = ("has no attribute 'FlashAttention'", "Jittor has no jt.nn.FlashAttention.")
FAILURES = {
    "test_acl.TestACL.test_conv": (
        "Not equal to tolerance rtol=1e-07",
        "It wants float32 sums to equal those of Jittor's CPU code to the last bit.",
    ),
    "test_acl.TestExample.test1": (
        "for r in possible_results",
        "It wants a loss that was recorded with other initial weights, from the CPU's uniform generator.",
    ),
    "test_aclop.TestACL.test_flashattention": _NO_ATTENTION,
    "test_aclop.TestACL.test_flashattention_grad": _NO_ATTENTION,
    "test_aclop.TestACL.test_getitem_12": (
        "assert isinstance(slices, tuple)",
        "Jittor's own Python refuses a list as an index.",
    ),
    "test_aclop.TestACL.test_scatter": (
        "y: array([[45,  0]",
        "It wants 15 calls to add up in aclnnScatter's self, which is an input.",
    ),
}
"""The symptom and the reason of each. Jittor has corrected all of these tests in its repository, at 06f5d3d2."""
