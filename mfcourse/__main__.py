"""`python -m mfcourse`, the same as the `mfcourse` command."""

from mfcourse.cli import main

if __name__ == "__main__":
    main()
