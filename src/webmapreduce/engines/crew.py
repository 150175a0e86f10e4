"""Run steps in threads, while the calling thread keeps watch."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from webmapreduce.model.errors import Killed

TICK_SECONDS = 0.1
# A thread that waits on a pipe given as input cannot be stopped, so it is not waited for for ever.
STOP_SECONDS = 10

Item = TypeVar("Item")
Result = TypeVar("Result")


class Crew:
    def __init__(self, width: int, tick: Callable[[], None]) -> None:
        self.width, self._tick = width, tick
        self.stop = threading.Event()

    def check(self) -> None:
        """For a long step to call now and then."""
        if self.stop.is_set():
            raise Killed

    def map(self, step: Callable[[Item], Result], items: Iterable[Item], width: int | None = None) -> list[Result]:
        """The first exception, of a step or of the tick, stops the other steps and is raised."""
        waiting = deque(enumerate(items))
        results: dict[int, Result] = {}
        endings: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

        def work() -> None:
            try:
                while entry := _take(waiting):
                    self.check()
                    results[entry[0]] = step(entry[1])
                endings.put(None)
            except BaseException as error:
                endings.put(error)

        threads = [threading.Thread(target=work, daemon=True) for _ in range(min(width or self.width, len(waiting)))]
        try:
            for thread in threads:
                thread.start()
            for _ in threads:
                self._await(endings)
        except BaseException:
            self.stop.set()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(STOP_SECONDS)
            raise
        return [results[number] for number in sorted(results)]

    def do(self, step: Callable[[], Result]) -> Result:
        return self.map(lambda _: step(), [None])[0]

    def rest(self, seconds: float) -> None:
        self._tick()
        self.do(lambda: self.stop.wait(seconds))

    def _await(self, endings: queue.SimpleQueue[BaseException | None]) -> None:
        while True:
            try:
                error = endings.get(timeout=TICK_SECONDS)
            except queue.Empty:
                self._tick()
                continue
            if error:
                raise error
            return


def _take(waiting: deque[Item]) -> Item | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
