"""`mfcourse grade`: from a download of notebooks to a gradebook."""
