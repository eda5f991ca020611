"""The high-level API: `asc.adv`."""

from asc.language import exports, missing

__all__ = sorted(
    exports.gather(__name__).keys()
    - {"CubeFormat", "LayoutMode", "MatmulConfigMode", "MatmulPolicy", "Struct", "TPosition"}
)
__getattr__ = missing.explainer("asc.adv")
