"""What a student's program sees."""

from . import channel


class Wmr:
    emit = channel.emit
