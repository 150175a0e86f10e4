"""Read a program's source file."""

import io
from typing import IO

from webmapreduce.model.errors import LimitError
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import size_text
from webmapreduce.storage.text import Undecodable, read_stream


def read_source(stream: IO[bytes], name: str, limits: Limits) -> str:
    data = stream.read(limits.source_bytes + 1)
    if len(data) > limits.source_bytes:
        raise LimitError(f"{name} is larger than the limit of {size_text(limits.source_bytes)} on a source file.")
    try:
        text = b"".join(read_stream(io.BytesIO(data), name, name, "utf-8", limits.line_bytes)).decode()
    except Undecodable as error:
        raise Undecodable(error.fact, "Save source code with the encoding UTF-8.") from error
    return text.removesuffix("\n")
