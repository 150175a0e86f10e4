"""Say which optional packages a setting needs."""

import importlib.util

from webmapreduce.model.errors import missing_extra


def require_extra(extra: str, setting: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        raise missing_extra(f"The setting {setting}", extra)
