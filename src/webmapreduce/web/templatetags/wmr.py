"""Template filters. Users' text goes through `text` or `datum`, so that every character of it can be seen."""

import functools
import re
from datetime import datetime, tzinfo

from django import template
from django.utils import dateformat, timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.model import units
from webmapreduce.model.report import WARNING
from webmapreduce.web import site

register = template.Library()
register.filter("size", units.size_text)
register.filter("seconds", units.duration_text)
register.filter("plural", units.plural)

SHOWN_CHARACTERS = 2000
# Joiners are part of ordinary writing, in Persian and in emoji.
JOINERS = "\u200c\u200d"
OUTER_SPACES_OR_TAB = re.compile(r"(\A +|(?<! ) +\Z|\t)")


@register.filter
def plain(value: object) -> str:
    """For a title or an attribute, where there can be no markup."""
    return units.printable(str(value), keep=JOINERS + "\n\t\u00a0\u3000")


@register.filter
def text(value: object) -> SafeString:
    """A name, message or log. Right-to-left writing in it cannot reorder what is around it."""
    return format_html("<bdi>{}</bdi>", plain(value))


@register.filter
def path(value: str) -> SafeString:
    """As `text`, and free to wrap after each slash."""
    return mark_safe("/<wbr>".join(map(text, value.split("/"))))


@register.filter
def datum(value: bytes | str) -> SafeString:
    """A key or value, with a mark for emptiness, each tab, and each space at either end."""
    whole = value.decode(errors="ignore") if isinstance(value, bytes) else value
    if not whole:
        return mark_safe('<span class="blank">empty</span>')
    pieces = OUTER_SPACES_OR_TAB.split(whole[:SHOWN_CHARACTERS])
    pieces[0::2] = (escape(units.printable(piece, keep=JOINERS)) for piece in pieces[0::2])
    pieces[1::2] = (
        '<span class="blank" title="tab">→</span>'
        if piece == "\t"
        else f'<span class="blank" title="{units.plural(len(piece), "space")}">{"·" * len(piece)}</span>'
        for piece in pieces[1::2]
    )
    cut = '<span class="blank">… cut</span>' if len(whole) > SHOWN_CHARACTERS else ""
    return mark_safe(f"<bdi>{''.join(pieces)}</bdi>{cut}")


@register.filter
def lines(source: str) -> list[str]:
    return source.removesuffix("\n").split("\n")


@register.simple_tag(takes_context=True)
def page_link(context: template.RequestContext, parameter: str, number: int) -> str:
    """This page's address with another page number."""
    query = context.request.GET.copy()
    query[parameter or "page"] = str(number)
    return f"?{query.urlencode()}"


@register.filter
def number(value: int) -> str:
    return f"{value:,}"


@register.filter(expects_localtime=True)
def when(time: datetime | None, zone: tzinfo | None = None) -> str:
    return dateformat.format(time.astimezone(zone or time.tzinfo), "j M Y, H:i T") if time else "never"


@register.filter
def ago(time: datetime) -> str:
    minutes = int((timezone.now() - time).total_seconds() // 60)
    return "just now" if minutes < 1 else f"{minutes} min ago" if minutes < 120 else f"{minutes // 60} h ago"


@register.filter
def percent(share: float) -> str:
    return f"{share * 100:.0f}%"


@register.filter
@functools.lru_cache(maxsize=256)
def markdown(source: str) -> SafeString:
    return SafeString(MarkdownIt("js-default").render(source))  # this preset has tables, and escapes HTML


@register.filter
def language_name(language: str) -> str:
    return next((each.name for each in catalogue_of(site.settings()).usable() if each.id == language), language)


@register.filter
def pairs(named: dict[str, str]) -> list[tuple[str, str]]:
    """A template would take `named.items` for an entry, if a user had given one that name."""
    return sorted(named.items())


@register.filter
def is_warning(note: str) -> bool:
    return note.startswith(WARNING)
