"""A key's values: both a list and an iterator, because course programs use them as either."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_list_iterator = list.__iter__
_noted = False


class Values(list[str]):
    """A loop resumes an unfinished pass, and starts again after a finished one."""

    __slots__ = ("_pass", "_stepped")
    _pass: "Iterator[str] | None"

    def __iter__(self) -> "Iterator[str]":
        current = self._pass
        # A list iterator leaves its position out of its pickle once it has raised StopIteration.
        if current is None or len(current.__reduce__()) < 3:
            current = self._pass = _list_iterator(self)
        elif not hasattr(self, "_stepped"):
            _note_resumed_loop()
        return current

    def __next__(self) -> str:
        self._stepped = True
        return next(self._pass or iter(self))

    def __reduce__(self) -> tuple[type[list[str]], tuple[list[str]]]:
        """Copy and pickle as a plain list."""
        return list, (self[:],)


def _note_resumed_loop() -> None:
    """Once, because whoever thinks of `values` as a list will not expect this."""
    global _noted
    if not _noted:
        _noted = True
        print(
            "Note: a loop over the values went on from where an earlier loop had stopped. "
            "To make each loop start at the first value, begin with: values = list(values)",
            file=sys.stderr,
        )


Values.__name__ = Values.__qualname__ = "list"  # as error messages should call it
