"""Importing `transfer_to_npu` from here sends a program that was written for CUDA to the npu device."""
