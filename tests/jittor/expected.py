RUNNABLE = 124
SKIPPED = {"test_aclop.TestACL.test_flashattention", "test_aclop.TestACL.test_flashattention_grad"}
WITHOUT_CALLS = set()
FAILURES = {}
