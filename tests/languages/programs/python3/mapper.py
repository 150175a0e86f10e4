import os
import time
from pathlib import Path

records = 0
hooked = False


def begin_task():
    Wmr.count("tasks begun")


def fail():
    raise ValueError("boom")  # RAISES


def mapper(key, value):
    global records, hooked
    records += 1
    if key == "!words":
        for word in value.split(" "):
            Wmr.emit(word, 1)
    elif key == "!print":
        print("out", value)
        os.write(2, b"err\n")
    elif key == "!raise":
        fail()
    elif key == "!exit":
        os._exit(0)
    elif key == "!break":
        Wmr.emit("k", "up\ndown")
    elif key == "!tab":
        Wmr.emit("a\tb", "v")
    elif key == "!count":
        Wmr.count(value, 2)
    elif key == "!param":
        Wmr.emit(value, Wmr.param(value, "none"))
    elif key == "!source":
        Wmr.emit("source", Wmr.source())
    elif key == "!file":
        Wmr.emit(value, Path(Wmr.file(value)).read_text().partition("\n")[0])
    elif key == "!hooks":
        hooked = True
    elif key == "!wide":
        Wmr.emit("wide", "x" * int(value))
    elif key == "!repeat":
        for _ in range(int(value)):
            Wmr.emit("size", "v")
    elif key == "!busy":
        end = time.monotonic() + int(value) / 1000
        while time.monotonic() < end:
            pass
    elif key == "!sleep":
        time.sleep(600)
    elif key == "!hog":
        hoard = []
        while True:
            hoard.append(b"x" * 100_000)
    elif key == "!flood":
        while True:
            Wmr.emit("k", "a value of some length")
    elif key == "!shout":
        while True:
            print("a line of some length")
    elif key == "!spin":
        while True:
            pass
    else:
        Wmr.emit(key, value)


def end_task():
    if hooked:
        Wmr.emit("records", records)
