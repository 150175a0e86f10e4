"""Files that a fault has parted from their rows."""

import contextlib

from django.db import OperationalError, transaction

from tests.web.people import Person
from webmapreduce.web.jobs import actions
from webmapreduce.web.jobs.cleanup import clean_up_after_faults


def test_a_removal_that_was_cut_short_is_finished_and_nothing_else_goes(monkeypatch):
    ann = Person()
    doomed, spared = (ann.user.jobs.get(id=ann.submit(test=True)["id"]) for _ in range(2))
    gone, kept = ([job.folder, job.output.root] for job in (doomed, spared))
    (unknown := spared.output.root.with_name("of-another-database")).touch()
    with monkeypatch.context() as patch:  # as if the process died just after its commit
        patch.setattr(transaction, "on_commit", lambda work: None)
        actions.delete(doomed)
    with contextlib.suppress(OperationalError), transaction.atomic():
        actions.delete(spared)
        raise OperationalError
    assert all(path.exists() for path in gone)
    clean_up_after_faults()
    assert not any(path.exists() for path in gone)
    assert all(path.exists() for path in kept)
    unknown.unlink()
