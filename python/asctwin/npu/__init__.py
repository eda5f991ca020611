"""PyTorch's `npu` device. Importing this package does not import PyTorch, whose own import calls `autoload`."""

import warnings

__all__ = ["autoload", "initialize"]


def autoload() -> None:
    """The `torch.backends` entry point. It never raises, since that would fail `import torch`."""
    try:
        from asctwin.npu import _registration

        _registration.register_if_harmless()
    except Exception as error:
        warnings.warn(f"asctwin could not register the npu device: {error!r}", stacklevel=2)
    try:
        from asctwin import _namespace

        _namespace.install("asctwin")
    except Exception as error:
        warnings.warn(f"asctwin could not register its operators: {error!r}", stacklevel=2)


def initialize() -> None:
    """Makes the device ready, building it if need be. Raises RuntimeError if it cannot. Later calls do nothing."""
    # PyTorch comes first, so that its call of `autoload` finds no module of this package half imported.
    import torch  # noqa: F401

    from asctwin.npu import _registration, _startup

    _registration.register()
    _startup.initialize()
