"""The folder that all of one user's clusters share."""

from pathlib import Path

import platformdirs


def shared_folder() -> Path:
    return Path(platformdirs.user_cache_dir("webmapreduce")) / "hadoop"
