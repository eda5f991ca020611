"""The version, which is PyTorch's."""

import torch

__version__ = torch.__version__.split("+")[0]
git_version = "asctwin"
