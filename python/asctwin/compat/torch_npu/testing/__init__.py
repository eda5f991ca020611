"""The base class and helpers of tests that are written for torch_npu."""
