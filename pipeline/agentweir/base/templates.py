"""The Jinja set-up for HTML. Log text is hostile, so every value is escaped and made visible."""

from collections.abc import Callable
from datetime import datetime

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def html_templates(package: str, *, time_format: str, text: Callable[[str], str]) -> Environment:
    """Loads the ``templates`` folder of a package.

    Whole numbers are printed with commas, None as a dash, and times in ``time_format``. Any other
    value goes through ``text``: ``spelt_out`` keeps its line breaks, and ``visible`` does not.
    """

    def printed(value: object) -> object:
        if isinstance(value, Markup):
            return value
        if isinstance(value, datetime):
            return format(value, time_format)
        if isinstance(value, int):
            return f"{value:,}"
        return "\N{EN DASH}" if value is None else text(str(value))

    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=printed,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
