"""Make archives, and import files as an upload would."""

import io
import tarfile
import tempfile
import zipfile
from pathlib import Path

from webmapreduce.model.limits import Limits
from webmapreduce.model.units import MIB
from webmapreduce.storage.importing import Upload, import_uploads
from webmapreduce.storage.listing import list_files

LIMITS = Limits(upload_bytes=MIB, upload_files=20)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                member.write(content)
    return buffer.getvalue()


def tarred(files, form=tarfile.PAX_FORMAT, **headers):
    blocks = []
    for name, content in files.items():
        member = tarfile.TarInfo(name)
        member.size, member.pax_headers = len(content), headers
        blocks += [member.tobuf(form), content, bytes(-len(content) % 512)]
    return b"".join(blocks) + bytes(1024)


def store(files, limits=LIMITS):
    """The contents of the files that a job would then read."""
    with tempfile.TemporaryDirectory() as temporary:
        top = Path(temporary)
        (folder := top / "around/files").mkdir(parents=True)
        uploads = [Upload(name, top / str(number)) for number, name in enumerate(files)]
        for upload in uploads:
            upload.path.write_bytes(files[upload.name])
        try:
            imported = import_uploads(uploads, "utf-8", folder, limits)
        finally:
            assert list(folder.parent.iterdir()) == [folder]
        contents = [Path(file.location).read_bytes() for file in list_files(imported.path, "data")]
        assert (len(contents), sum(map(len, contents))) == (imported.files, imported.size)
        return sorted(contents)
