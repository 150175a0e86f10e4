"""Stand behind a proxy, at the address that the setting `url` gives."""

import contextlib
import ipaddress
import re
from typing import Any
from urllib.parse import urlsplit

from webmapreduce.model.errors import InputError

PUBLIC_URL = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?(/[\w~-][\w.~-]*)*/?", re.ASCII)


def check_url(url: str) -> None:
    if url and not PUBLIC_URL.fullmatch(url):
        raise InputError(
            "The setting url must start with http:// or https://, as in https://example.edu/wmr. "
            "Its path may hold letters, digits and . _ ~ - and it may have no query, user or password."
        )


def prefix_of(url: str) -> str:
    """What every path of the site starts with: nothing, or such as /wmr."""
    return urlsplit(url).path.rstrip("/")


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def as_the_browser_sent(request: dict[str, Any], url: str) -> dict[str, Any]:
    """A WSGI request, less what the proxy did to it. The proxy may pass the prefix on, or take it off."""
    prefix, request = prefix_of(url), dict(request)
    if f"{request['PATH_INFO']}/".startswith(f"{prefix}/"):
        request["PATH_INFO"] = request["PATH_INFO"].removeprefix(prefix)
    # A site at a shorter path has cookies of the same names. Browsers send ours first, and Django reads the last.
    request["HTTP_COOKIE"] = "; ".join(reversed(request.get("HTTP_COOKIE", "").split("; ")))
    if is_loopback(request["REMOTE_ADDR"]):
        if request.get("HTTP_X_FORWARDED_PROTO") == "https":
            request["wsgi.url_scheme"] = "https"
        # Only the last address is the proxy's word. The client could have written the others.
        client = request.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].partition("%")[0].strip()
        with contextlib.suppress(ValueError):
            request["REMOTE_ADDR"] = str(ipaddress.ip_address(client))
    return request
