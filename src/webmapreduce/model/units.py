"""Sizes, times and quoted text, worded the same way in every message."""

KIB = 1024
MIB = 1024 * KIB
GIB = 1024 * MIB


def size_text(size: int) -> str:
    for name, unit in (("GiB", GIB), ("MiB", MIB), ("KiB", KIB)):
        if size >= unit:
            return f"{size / unit:,.1f}".removesuffix(".0") + f" {name}"
    return plural(size, "byte")


def time_text(seconds: float) -> str:
    for name, unit in (("hour", 3600), ("minute", 60)):
        if seconds >= unit and seconds % unit == 0:
            return plural(int(seconds // unit), name)
    return "1 second" if seconds == 1 else f"{seconds:g} seconds"


def duration_text(seconds: float) -> str:
    """For a time that was measured, where time_text is for one that was set."""
    if seconds < 0.001:
        return f"{seconds * 1e6:.3g} µs"
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 60 else f"{seconds // 60:.0f} min {seconds % 60 // 1:.0f} s"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def quoted(data: bytes, most: int = 200) -> str:
    """The start of a user's text on one line, with whatever is invisible spelled out."""
    text = data[: most * 4].decode(errors="surrogateescape")
    shown = printable(text[:most])
    return f'"{shown}"' if len(text) <= most else f'"{shown}..." ({size_text(len(data))})'


def printable(text: str, keep: str = "") -> str:
    """Spell out each character that would not show as itself, except those in `keep`."""
    return "".join(each if each.isprintable() or each in keep else _spelled(each) for each in text)


def _spelled(character: str) -> str:
    if "\udc80" <= character <= "\udcff":  # stands for a byte that is not UTF-8
        return f"\\x{ord(character) & 0xFF:02x}"
    return repr(character)[1:-1]
