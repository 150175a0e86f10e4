"""Refuse settings that cannot work, before a site is touched. No message repeats a value that may hold a secret."""

import re
import zoneinfo

from webmapreduce.engines.local.checkup import exposure
from webmapreduce.model.errors import InputError
from webmapreduce.settings import Settings
from webmapreduce.web.database.config import database_config
from webmapreduce.web.extras import require_extra
from webmapreduce.web.proxy import check_url

LDAP_URL = re.compile(r"ldaps?://([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?/?", re.ASCII)
LDAP_NAME = "%(user)s"


def check_settings(settings: Settings) -> None:
    if problem := exposure(settings):
        raise InputError(problem)
    check_url(settings.url)
    try:
        zoneinfo.ZoneInfo(settings.time_zone)
    except (KeyError, ValueError, OSError) as error:
        raise InputError(
            f'The setting time_zone must be a name like America/Chicago, not "{settings.time_zone}".'
        ) from error
    database_config(settings)
    if settings.ldap_url:
        _check_ldap(settings)


def _check_ldap(settings: Settings) -> None:
    if not LDAP_URL.fullmatch(settings.ldap_url):
        raise InputError("The setting ldap_url must name one server and nothing else, as in ldaps://ldap.example.edu.")
    if not settings.ldap_base:
        raise InputError("The setting ldap_url needs ldap_base too, such as ou=people,dc=example,dc=edu.")
    if LDAP_NAME not in settings.ldap_filter or "%" in settings.ldap_filter.replace(LDAP_NAME, ""):
        raise InputError(f"The setting ldap_filter must hold {LDAP_NAME}, as in (uid={LDAP_NAME}), and no other %.")
    if bool(settings.ldap_bind_dn) != bool(settings.ldap_bind_password):
        raise InputError("Set both ldap_bind_dn and ldap_bind_password, or neither for an anonymous search.")
    require_extra("ldap", "ldap_url", "ldap", "django_auth_ldap")
