"""From what a user types or writes (an address, a site.toml) to the records that services take."""

from siteweaver.settings._address import read_address
from siteweaver.settings._files import as_typed, read_text
from siteweaver.settings._loading import load_site, load_spec, load_teachers, starter_file, student_at

__all__ = [
    "as_typed",
    "load_site",
    "load_spec",
    "load_teachers",
    "read_address",
    "read_text",
    "starter_file",
    "student_at",
]
