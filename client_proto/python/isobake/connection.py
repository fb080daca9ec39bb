"""The life of a libisobake client and of its requests. client.py builds on it."""

import ctypes
import itertools
import os
import sys
import threading
import traceback
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from . import _msgpack
from . import _structs as c
from ._library import (
    DAEMON, OK, PENDING, ZERO, c_bytes, encode, encode_all, error_for, in_range, lib,
)
from .errors import BadReply, BadRequest, DaemonWarning, Error
from .picture import Picture, copy_picture

T = TypeVar("T")
Self = TypeVar("Self", bound="Connection")
Reply = dict[str, Any]
Word = str | os.PathLike[str]


class _Callbacks:
    """What libisobake calls. It holds no reference to the connection, so that can be collected."""

    def __init__(
        self, upload: Callable[[Picture], Any] | None, release: Callable[[Any], object] | None
    ) -> None:
        self.textures: dict[int, Any] = {}
        self.warnings: list[str] = []
        self.raised: list[BaseException] = []  # an exception cannot pass through C
        self._ids = itertools.count(1)
        self._upload, self._release = upload, release

    def upload(self, context: int, pointer: "ctypes._Pointer[c.picture]") -> bool:
        try:
            picture = copy_picture(pointer.contents)
            key = pointer.contents.texture = next(self._ids)
            self.textures[key] = self._upload(picture) if self._upload else picture
            return True
        except BaseException as error:
            self.raised.append(error)
            return False

    def release(self, context: int, pointer: "ctypes._Pointer[c.picture]") -> None:
        try:
            texture = self.textures.pop(pointer.contents.texture)
            if self._release:
                self._release(texture)
        except BaseException as error:
            self.raised.append(error)

    def warn(self, context: int, message: bytes) -> None:
        self.warnings.append(message.decode(errors="replace"))

    def report(self) -> None:
        raised, self.raised = self.raised, []
        if raised:
            raise raised[0]
        while self.warnings:
            warnings.warn(self.warnings.pop(0), DaemonWarning, stacklevel=_level_of_caller())


def _level_of_caller() -> int:
    """The `stacklevel` of the first frame outside this package, for this function's caller."""
    frames = traceback.walk_stack(sys._getframe(1))
    inside = (__package__, "contextlib")
    for level, (frame, _) in enumerate(frames, 1):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in inside:
            return level
    return 1


def _destroy(handle: int, process: int, options: c.options) -> None:
    """`options` keeps the callbacks alive. A forked child has none of the client's threads."""
    if os.getpid() == process:
        lib.isobake_client_destroy(handle)


class Connection:
    """Any thread may use it, and they take turns."""

    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        timeout: float = 10,
        restore: bool = False,
        restore_bytes: int = 0,
        must_connect: bool = False,
        shared_memory: bool = False,
        cache_bytes: int = 0,
        lookahead: int = 32,
        upload: Callable[[Picture], Any] | None = None,
        release: Callable[[Any], object] | None = None,
        _command: Sequence[Word] = (),
    ) -> None:
        """The options are those of isobake_options, with `timeout` in seconds.

        `upload` turns each new picture of a frame into the game's texture, and `release` gets that
        back when the client evicts it. Neither may call the client.
        """
        callbacks = self._callbacks = _Callbacks(upload, release)
        options = c.options(
            size=ctypes.sizeof(c.options),
            url=encode(url),
            token=encode(token),
            upload=c.Upload(callbacks.upload),
            release=c.Release(callbacks.release),
            warn=c.Warn(callbacks.warn),
            cache_bytes=in_range(cache_bytes, "cache_bytes", 0, 2**62),
            timeout_ms=in_range(round(timeout * 1000), "the timeout in milliseconds", 1),
            lookahead=in_range(lookahead, "lookahead", 0) or ZERO,
            shared_memory=shared_memory,
            must_connect=must_connect,
            restore=restore,
            restore_bytes=in_range(restore_bytes, "restore_bytes", 0, 2**62),
        )
        error = c.error()
        if _command:
            words = encode(_command[0]), encode_all(_command[1:])
            sidecar = c.sidecar(ctypes.sizeof(c.sidecar), *words)
            self._handle: int = lib.isobake_client_spawn(options, sidecar, error)
        else:
            self._handle = lib.isobake_client_create(options, error)
        if not self._handle:
            raise error_for(error.status, error.message)
        self._process = os.getpid()
        self._destroy = weakref.finalize(self, _destroy, self._handle, self._process, options)
        self._lock = threading.RLock()
        self._in_use = False
        self._abandoned: list[c.ticket] = []

    @classmethod
    def spawn(
        cls: type[Self], *arguments: Word, program: Word = DAEMON, restore: bool = True,
        **options: Any,
    ) -> Self:
        """Starts a daemon of the client's own, with `isobake serve`'s maps and flags.

        It is started again if it dies, and stops when the client is closed or this process ends.
        """
        return cls(restore=restore, _command=[program, *arguments], **options)

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Waits up to a second for unfinished requests. Closing again does nothing."""
        with self._lock:
            if self._destroy.alive:
                with self._use():
                    self._destroy()

    @contextmanager
    def _use(self) -> Iterator[int]:
        """Gives the handle, for one thread at a time."""
        if os.getpid() != self._process:
            raise RuntimeError("a client does not survive fork(): make another")
        with self._lock:
            if self._in_use:
                raise RuntimeError("upload and release must not call the client")
            if not self._destroy.alive:
                raise BadRequest("the client is closed")
            self._in_use = True
            try:
                while self._abandoned:
                    lib.isobake_forget(self._handle, self._abandoned.pop())
                yield self._handle
            finally:
                self._in_use = False
                self._callbacks.report()

    def _error(self, status: int) -> Error:
        return error_for(status, lib.isobake_message(self._handle))

    @property
    def url(self) -> str:
        with self._use() as handle:
            return os.fsdecode(lib.isobake_url(handle))

    @property
    def connected(self) -> bool:
        with self._use() as handle:
            return bool(lib.isobake_connected(handle))

    @property
    def epoch(self) -> int:
        """Differs for each start of the daemon, and is 0 before any has answered."""
        with self._use() as handle:
            return int(lib.isobake_epoch(handle))

    @property
    def daemon_pid(self) -> int | None:
        """That of the client's own daemon, while one runs."""
        with self._use() as handle:
            return int(lib.isobake_sidecar_pid(handle)) or None

    def restarted(self) -> bool:
        """True once when the game should send its maps and edits again."""
        with self._use() as handle:
            return bool(lib.isobake_restarted(handle))

    def _start(self, function: Any, *arguments: object, read: Callable[[], T]) -> "Pending[T]":
        """Calls a function of libisobake that ends with a ticket. `read` must keep its result."""
        ticket = c.ticket()
        with self._use() as handle:
            status = function(handle, *arguments, ticket)
            if status != PENDING:
                raise self._error(status)
            return Pending(self, ticket, read)

    def _start_call(self, request: Reply, convert: Callable[[Reply], T]) -> "Pending[T]":
        packed, reply = _msgpack.pack(request), c.bytes()

        def read() -> T:
            try:
                return convert(_msgpack.unpack(ctypes.string_at(reply.data, reply.size)))
            except (KeyError, TypeError, ValueError) as error:
                raise BadReply(f"the daemon's reply is malformed: {error!r}") from error

        return self._start(lib.isobake_call, c_bytes(packed), reply, read=read)

    def submit(self, op: str, /, **fields: object) -> "Pending[Reply]":
        """Sends any request of the protocol, and does not wait. Requests keep their order."""
        return self._start_call({"op": op, **fields}, dict)

    def call(self, op: str, /, **fields: object) -> Reply:
        """Sends any request of the protocol, and gives its reply. `bytes` stand for bin."""
        return self.submit(op, **fields).result()


class Pending(Generic[T]):
    """A request on its way. If this is dropped, the request still goes ahead."""

    def __init__(self, connection: Connection, ticket: c.ticket, read: Callable[[], T]) -> None:
        self._connection, self._ticket, self._read = connection, ticket, read
        self._error: Error | None = None
        self._value: T
        # The collector may run anywhere, even inside a call, so it only leaves a note.
        self._unfinished = weakref.finalize(self, connection._abandoned.append, ticket)

    def _attend(self, function: Any) -> None:
        if not self._unfinished.alive and not self._connection._destroy.alive:
            return
        with self._connection._use() as handle:
            if not self._unfinished.alive:
                return
            status = function(handle, self._ticket)
            if status == PENDING:
                return
            self._unfinished.detach()
            try:
                if status != OK:
                    raise self._connection._error(status)
                self._value = self._read()
            except Error as error:
                self._error = error

    def done(self) -> bool:
        """Never waits."""
        self._attend(lib.isobake_poll)
        return not self._unfinished.alive

    def result(self) -> T:
        """Waits, and gives the result or raises the failure."""
        self._attend(lib.isobake_wait)
        if self._error:
            raise self._error
        return self._value
