from ops_rec.ascendc import sequence

__all__ = ["sequence"]
