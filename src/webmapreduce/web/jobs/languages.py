"""The languages that the site offers: those whose self-test has passed in the sandbox."""

import logging
import time

from webmapreduce.engines.local.checkup import has_passed, self_test
from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.slots import Slots
from webmapreduce.languages.catalogue import Catalogue, catalogue_of
from webmapreduce.languages.language import Language
from webmapreduce.model.errors import InputError
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.web import site
from webmapreduce.web.courses.models import Course

FIRST_LANGUAGE = "python3"
RETRY_SECONDS = 60

_retry_at: dict[str, float] = {}

logger = logging.getLogger(__name__)


def catalogue() -> Catalogue:
    return catalogue_of(site.settings())


def offered() -> list[Language]:
    """The worker tests each new language in the background. Only the first is worth waiting for."""
    first = catalogue().named(FIRST_LANGUAGE)
    others = sorted((each for each in catalogue().usable() if each is not first), key=lambda each: each.name)
    return [first] * _works(first) + list(filter(has_passed, others))


def require(name: str, course: Course | None = None) -> None:
    """A job may ask for a language before the worker has got to it."""
    language = catalogue().named(name)
    if course and not course.allows(language.id):
        allowed = ", ".join(each.name for each in catalogue().usable() if course.allows(each.id))
        raise InputError(f"{course} does not use {language.name}. Choose from: {allowed}.")
    if not _works(language):
        raise InputError(f"{language.name} does not work on this site. Its administrator can see why with wmr doctor.")


def _works(language: Language) -> bool:
    """A failure is remembered for a while, so that requests cannot keep a broken toolchain busy."""
    if has_passed(language):
        return True
    if not all(jar.exists() for jar in language.jars.values()):  # no request waits for Maven
        return False
    if language.missing_tools or time.monotonic() < _retry_at.get(language.id, 0):
        return False
    if not (works := passes(language, site.sandbox())):
        _retry_at[language.id] = time.monotonic() + RETRY_SECONDS
    return works


def passes(language: Language, sandbox: Sandbox) -> bool:
    engine = LocalEngine(sandbox, site.settings().data / "scratch", Slots(1), catalogue())
    if problem := self_test(engine, language):
        logger.error("%s is not offered, because its self-test failed: %s", language.name, problem)
    return not problem


def test_new_languages() -> None:
    fetching = {each.id for each in catalogue().usable() if each.maven}
    for name in sorted(catalogue().ids, key=fetching.__contains__):  # Maven may be slow
        try:
            language = catalogue().named(name)
            if not language.missing_tools and not has_passed(language):
                passes(language, site.sandbox())
        except InputError as error:
            logger.error("%s", error)
