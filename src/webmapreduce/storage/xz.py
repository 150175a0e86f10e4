"""Unpack xz within a bound on memory. A small file can ask for gigabytes, and lzma.open would grant them."""

import io
import lzma
import sys
from typing import IO, Any

from webmapreduce.model.errors import LimitError
from webmapreduce.model.units import MIB, size_text

if sys.version_info >= (3, 14):
    from compression._common._streams import DecompressReader
else:
    from _compression import DecompressReader

MOST_MEMORY = 256 * MIB  # xz -9 needs 65 MiB


class _Decompressor:
    """The reader would take an LZMAError in a file's second stream for its end, so this raises another."""

    def __init__(self) -> None:
        self._inner = lzma.LZMADecompressor(memlimit=MOST_MEMORY)

    def decompress(self, data: Any, max_length: int = -1) -> bytes:
        try:
            return self._inner.decompress(data, max_length)
        except lzma.LZMAError as error:
            if "limit" not in str(error):
                raise
            raise LimitError(
                f"An xz file needs more memory to unpack than the limit of {size_text(MOST_MEMORY)}. "
                "Compress it again, with the usual options."
            ) from error

    @property
    def eof(self) -> bool:
        return self._inner.eof

    @property
    def needs_input(self) -> bool:
        return self._inner.needs_input

    @property
    def unused_data(self) -> bytes:
        return self._inner.unused_data


def open_xz(stream: IO[bytes]) -> IO[bytes]:
    return io.BufferedReader(DecompressReader(stream, _Decompressor, trailing_error=lzma.LZMAError))
