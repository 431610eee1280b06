"""Assigns items to `train`, `validation` and `test` by a hash that no run, update or host changes."""

import hashlib
from collections.abc import Iterable

from siteweaver.pages.addresses import canonical, is_id
from siteweaver.v1.map_pb2 import SPLIT_TEST, SPLIT_TRAIN, SPLIT_VALIDATION, Split


def item_key(url: str, start_url: str = "", records: Iterable[str] = ()) -> str:
    """Names the item at an address. The tabs and forms of a numbered item share its key.

    An id that the start address has too, such as a tenant's, is no item's. An item with no number is known by
    `records`, the addresses of pages that describe one: whatever lies under such a page is its own.
    """
    address, start = canonical(url), canonical(start_url).segments
    numbered = [i for i, part in enumerate(address.segments) if is_id(part) and start[i : i + 1] != [part]]
    if numbered:
        return "/" + "/".join(address.segments[: numbered[-1] + 1])
    above = (one for one in map(canonical, records) if not one.query and one.segments != start[: len(one.segments)])
    if owners := [one.path for one in above if address.path.startswith(one.path + "/")]:
        return min(owners, key=len)
    ids = frozenset((key, value) for key, value in address.query if key.lower().endswith("id") and is_id(value))
    return address._replace(query=ids or address.query).page


def split_of(item: str) -> Split.ValueType:
    """A tenth for validation, a tenth for test, and the rest for training."""
    tenth = int.from_bytes(hashlib.sha256(item.encode()).digest()[:8]) % 10
    return {0: SPLIT_VALIDATION, 1: SPLIT_TEST}.get(tenth, SPLIT_TRAIN)
