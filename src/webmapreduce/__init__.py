"""MapReduce for the classroom. Scripts and notebooks call `webmapreduce.run`."""

TYPE_CHECKING = False  # every command and every sandbox imports this module, so it imports nothing itself
if TYPE_CHECKING:
    from webmapreduce.scripting import JobFailed, Result, run, run_pipeline

__all__ = ["JobFailed", "Result", "run", "run_pipeline"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'webmapreduce' has no attribute {name!r}")
    return getattr(__import__("webmapreduce.scripting", fromlist=[name]), name)
