"""A build hook that lets `pip install -e .` work in a folder such as "Bài tập lớn".

Hatch writes the folder's path into a .pth file as UTF-8, but Python 3.11 reads such
files in the locale's encoding, which on Windows is another. Ours is plain ASCII.
"""

import os
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EditablePath(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            self._folder = tempfile.TemporaryDirectory()
            pth = Path(self._folder.name, "mfcourse.pth")
            line = f"import os, sys; sys.path.append(os.fsdecode({os.fsencode(self.root)!r}))\n"
            pth.write_text(line, encoding="ascii")
            build_data["force_include_editable"] = {str(pth): pth.name}
