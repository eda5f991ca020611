"""What the host uses beside its kernels."""
