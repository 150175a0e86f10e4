"""Ask the LDAP directory whether a password is right. This module needs the extra `ldap`."""

import logging
import ssl
from typing import Any
from urllib.parse import urlsplit

import ldap
from django.dispatch import receiver
from django_auth_ldap.backend import LDAPBackend, ldap_error
from django_auth_ldap.config import LDAPSearch

from webmapreduce.model.errors import HostError
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.proxy import is_loopback

TIMEOUT_SECONDS = 5
UNREACHABLE = (
    "The directory that checks your password cannot be reached. Try again later, and tell the administrator "
    "if this goes on. Accounts that were made on this site still work."
)
# How some directories turn away an account that they have locked.
REFUSALS = (ldap.CONSTRAINT_VIOLATION, ldap.INAPPROPRIATE_AUTH, ldap.UNWILLING_TO_PERFORM)

logger = logging.getLogger(__name__)


def accepts(name: str, password: str) -> bool:
    """The library escapes the name in the filter, and refuses an empty password, which LDAP takes as anonymous."""
    return _Directory().authenticate(None, name, password) is not None


class _Directory(LDAPBackend):  # type: ignore[misc]
    def __init__(self) -> None:
        chosen = site.settings()
        url = urlsplit(chosen.ldap_url)
        self.default_settings = {
            "SERVER_URI": chosen.ldap_url,
            "START_TLS": url.scheme == "ldap" and not is_loopback(url.hostname or ""),
            "CONNECTION_OPTIONS": _options(),
            "BIND_DN": chosen.ldap_bind_dn,
            "BIND_PASSWORD": chosen.ldap_bind_password,
            "USER_SEARCH": LDAPSearch(chosen.ldap_base, ldap.SCOPE_SUBTREE, chosen.ldap_filter, ["1.1"]),  # no fields
            "ALWAYS_UPDATE_USER": False,
        }

    def get_or_build_user(self, username: str, ldap_user: object) -> tuple[User, bool]:
        """One that is never saved. The library's own would be any account of that name, even a local one."""
        return User(username=username), False


def _options() -> dict[int, Any]:
    # A connection with TLS options of its own does not inherit the authorities from ldap.conf or LDAPTLS_CACERT.
    authorities = {each: ldap.get_option(each) for each in (ldap.OPT_X_TLS_CACERTFILE, ldap.OPT_X_TLS_CACERTDIR)}
    if not any(authorities.values()):
        authorities[ldap.OPT_X_TLS_CACERTFILE] = ssl.get_default_verify_paths().cafile
    return {
        ldap.OPT_NETWORK_TIMEOUT: TIMEOUT_SECONDS,
        ldap.OPT_TIMEOUT: TIMEOUT_SECONDS,
        ldap.OPT_CONNECT_ASYNC: 1,  # or a TLS handshake with a silent server would spin for ever
        ldap.OPT_REFERRALS: 0,
        **{option: path for option, path in authorities.items() if path},
        ldap.OPT_X_TLS_REQUIRE_CERT: ldap.OPT_X_TLS_DEMAND,
        ldap.OPT_X_TLS_NEWCTX: 0,  # puts those above into effect
    }


@receiver(ldap_error, sender=_Directory)
def _report(context: str, exception: Exception, **_: object) -> None:
    """Left alone, the library would make every fault look like a wrong password."""
    if context == "authenticate" and isinstance(exception, REFUSALS):
        return
    details = exception.args[0] if exception.args and isinstance(exception.args[0], dict) else {}
    cause = ": ".join(filter(None, [details.get("desc", type(exception).__name__), details.get("info")]))
    logger.error(
        "The directory at %s cannot be used (%s). Check the ldap settings, and that its certificate is trusted.",
        site.settings().ldap_url,
        cause,
    )
    raise HostError(UNREACHABLE) from exception
