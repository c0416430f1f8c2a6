"""A matrix that stores only its filled cells."""

from mfcore.sparse.rows import SparseRows

__all__ = ["SparseRows"]
