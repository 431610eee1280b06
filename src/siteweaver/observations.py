"""Stores what a tab has seen, and reads it back."""

import asyncio

from siteweaver.runtime import RunStore
from siteweaver.v1.page_pb2 import Observation, Page


async def store_observation(store: RunStore, page: Page, screenshot: bytes) -> Observation:
    """Put a page and its screenshot in the store."""
    image, tree = await asyncio.gather(store.put_blob(screenshot, ".jpg"), store.put_message(page))
    return Observation(url=page.url, title=page.title, screenshot=image, page=tree)


async def load_page(store: RunStore, observation: Observation) -> Page:
    """The page of a stored observation."""
    return await store.get_message(observation.page, Page)
