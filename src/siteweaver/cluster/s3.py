"""The Store port on MinIO or any S3 store, with plain calls only."""

import asyncio
import io
import tempfile
from collections.abc import AsyncIterable, AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from shutil import copyfileobj
from typing import BinaryIO
from urllib.parse import urlsplit
from xml.etree.ElementTree import ParseError

import urllib3
from minio import Minio
from minio.error import InvalidResponseError, S3Error, ServerError

from siteweaver.cluster.patience import patiently
from siteweaver.errors import SiteweaverError
from siteweaver.runtime.store import checked, chunks_of
from siteweaver.runtime.tasks import to_the_end

_CONNECTIONS = 16
_BUSY = (408, 429, 500, 502, 503, 504)


class _UnfinishedUploadError(Exception):
    """S3 can answer the last call of an upload in parts with status 200 and an error, which the client overlooks."""


class S3Store:
    """Every call waits for as long as the server is down."""

    def __init__(self, url: str, key_id: str, key: str, region: str | None = None) -> None:
        address = urlsplit(url)
        self._url = url
        self._bucket = address.path.strip("/")
        # The client's own pool would wait five minutes for a connection, and retry inside our retries.
        http = urllib3.PoolManager(timeout=urllib3.Timeout(connect=5, read=60), maxsize=_CONNECTIONS, retries=False)
        self._s3 = Minio(address.netloc, key_id, key, secure=address.scheme == "https", region=region, http_client=http)
        self._threads = ThreadPoolExecutor(_CONNECTIONS, "s3")

    async def connect(self) -> None:
        """Wait for the server, and make the bucket if it is missing."""

        def make() -> None:
            try:
                if not self._s3.bucket_exists(self._bucket):
                    self._s3.make_bucket(self._bucket)
            except S3Error as error:
                if error.code != "BucketAlreadyOwnedByYou":
                    raise

        await self._call(make)

    async def get(self, key: str) -> bytes | None:
        value = io.BytesIO()
        return value.getvalue() if await self._call(lambda: self._download(key, value)) else None

    async def get_stream(self, key: str) -> AsyncIterator[bytes]:
        # Through a file, so that a broken transfer can start again without the reader seeing it.
        with tempfile.TemporaryFile() as file:
            if await self._call(lambda: self._download(key, file)):
                file.seek(0)
                async for chunk in chunks_of(file):
                    yield chunk

    async def put(self, key: str, data: bytes) -> None:
        await self._call(lambda: self._upload(key, io.BytesIO(data)))

    async def put_stream(self, key: str, chunks: AsyncIterable[bytes]) -> None:
        with tempfile.TemporaryFile() as file:
            async for chunk in chunks:
                file.write(chunk)
            await self._call(lambda: self._upload(key, file))

    async def delete(self, key: str) -> None:
        await self._call(lambda: self._s3.remove_object(self._bucket, checked(key)))

    async def keys(self, folder: str) -> list[str]:
        prefix = f"{checked(folder)}/"

        def listing() -> list[str]:
            found = self._s3.list_objects(self._bucket, prefix, recursive=True)
            return sorted(str(one.object_name).removeprefix(prefix) for one in found)

        return await self._call(listing)

    def _download(self, key: str, to: BinaryIO) -> bool:
        try:
            response = self._s3.get_object(self._bucket, checked(key))
        except S3Error as error:
            if error.code == "NoSuchKey":
                return False
            raise
        try:
            to.seek(0)
            to.truncate()
            copyfileobj(response, to)
        finally:
            response.close()
            response.release_conn()
        return True

    def _upload(self, key: str, file: BinaryIO) -> None:
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        if self._s3.put_object(self._bucket, checked(key), file, size).etag is None:
            raise _UnfinishedUploadError(key)

    async def _call[T](self, work: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        try:
            # Left running, a cancelled write could replace a value that is written after it.
            return await patiently("S3", lambda: to_the_end(loop.run_in_executor(self._threads, work)), _is_outage)
        except S3Error as error:
            raise SiteweaverError(
                f"{self._url} refused a request: {error.message} ({error.code}). Stored work is safe. Check the "
                "store's free space, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            ) from None
        except (ServerError, InvalidResponseError, ParseError) as error:
            raise SiteweaverError(
                f"{self._url} does not answer as an S3 store does: {' '.join(str(error).split())[:300]}. Check "
                "SITEWEAVER_S3_URL, and the limits of any proxy in front of the store."
            ) from None


def _is_outage(error: Exception) -> bool:
    if isinstance(error, S3Error):
        return error.response.status in _BUSY or error.code == "RequestTimeout"
    if isinstance(error, ServerError | InvalidResponseError):
        # A proxy's answer. Some give 404 while the server behind them is away.
        return (error.status_code if isinstance(error, ServerError) else error._code) in (*_BUSY, 404)
    return isinstance(error, urllib3.exceptions.HTTPError | _UnfinishedUploadError)
