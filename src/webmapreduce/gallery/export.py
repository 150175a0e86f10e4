"""Copy an entry into a folder of its own, with its sample data, to be run without a site."""

from pathlib import Path

from webmapreduce.engines.output import require_empty
from webmapreduce.gallery.catalogue import FOLDER, PIPELINE_FILE, Entry
from webmapreduce.gallery.samples import PREFIX, SAMPLES, SITE_PREFIX, write_sample
from webmapreduce.model.errors import InputError


def samples_of(entry: Entry) -> list[str]:
    """The names of the samples that it reads."""
    return list(dict.fromkeys(path.removeprefix(SITE_PREFIX).partition("/")[0] for path in entry.pipeline.data_paths))


def export(entry: Entry, folder: Path) -> Path:
    """Returns the pipeline's file."""
    require_empty(folder)
    source = FOLDER / entry.id
    texts = {file.name: file.read_text(encoding="utf-8") for file in (source / PIPELINE_FILE, *source.glob("*.py"))}
    texts[PIPELINE_FILE] = texts[PIPELINE_FILE].replace(SITE_PREFIX, PREFIX)
    texts["README.md"] = _readme(entry)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from error
    for name in samples_of(entry):
        write_sample(name, folder / f"{PREFIX}{name}")
    return folder / PIPELINE_FILE


def _readme(entry: Entry) -> str:
    paragraphs = [
        *(f"# {entry.title}", entry.summary, f"    wmr run {PIPELINE_FILE}", entry.about),
        *("## The data", *(f"`{PREFIX}{name}`: {SAMPLES[name].description}" for name in samples_of(entry))),
        "To read other data, add `--input PATH`. To set a parameter, add `--param NAME=VALUE`.",
        *("## Try next", entry.try_next),
    ]
    return "\n\n".join(paragraphs) + "\n"
