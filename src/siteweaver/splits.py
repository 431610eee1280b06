"""Assigns items to `train`, `validation` and `test` by a hash that no run, update or host changes."""

import hashlib

from siteweaver.pages.addresses import canonical, is_id
from siteweaver.v1.map_pb2 import SPLIT_TEST, SPLIT_TRAIN, SPLIT_VALIDATION, Split


def item_key(url: str) -> str:
    """Names the item at an address. The tabs and forms of a numbered item share its key."""
    address = canonical(url)
    numbered = [i for i, segment in enumerate(address.segments) if is_id(segment)]
    return "/" + "/".join(address.segments[: numbered[-1] + 1]) if numbered else address.page


def split_of(item: str) -> Split.ValueType:
    """A tenth for validation, a tenth for test, and the rest for training."""
    tenth = int.from_bytes(hashlib.sha256(item.encode()).digest()[:8]) % 10
    return {0: SPLIT_VALIDATION, 1: SPLIT_TEST}.get(tenth, SPLIT_TRAIN)
