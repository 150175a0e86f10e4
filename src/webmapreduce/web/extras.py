"""Say which optional packages a setting needs."""

import importlib.util

from webmapreduce.model.errors import InputError


def require_extra(extra: str, setting: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        raise InputError(
            f"The setting {setting} needs the extra {extra}, which is not installed. "
            f"In webmapreduce's folder, run: sh tools/install.sh '[{extra}]'"
        )
