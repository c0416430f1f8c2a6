"""Reading ratings from text files, as people and spreadsheets save them."""

from mfcore.reading.long_format import read_ratings
from mfcore.reading.wide_format import read_rating_table

__all__ = ["read_rating_table", "read_ratings"]
