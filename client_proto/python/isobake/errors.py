"""One exception for each error of the protocol."""


class Error(Exception):
    """A call failed. `code` is the protocol's word for why."""

    code = "failed"


class BadRequest(Error, ValueError):
    """An argument is missing, mistyped or out of range."""

    code = "bad_request"


class UnknownOp(Error):
    """The daemon has no such operation."""

    code = "unknown_op"


class UnknownMap(Error, LookupError):
    """The daemon has no map of that name."""

    code = "unknown_map"


class TooLarge(Error):
    """Beyond a limit: the same call will fail again."""

    code = "too_large"


class Busy(Error):
    """Beyond a limit for now: try again later."""

    code = "busy"


class Conflict(Error):
    """`if_revision` is not the map's revision."""

    code = "conflict"


class BadMap(Error):
    """A map's file, tileset or image cannot be used."""

    code = "bad_map"


class Unauthorized(Error):
    """The token is missing or wrong."""

    code = "unauthorized"


class ReadOnly(Error):
    """The daemon refuses changes."""

    code = "read_only"


class NoMemory(Error):
    """The library or the daemon could not allocate."""

    code = "no_memory"


class ConnectionFailed(Error, ConnectionError):
    """The daemon cannot be reached or started."""

    code = "io_error"


class TimedOut(Error, TimeoutError):
    """No reply came in time. The operation may have happened, and repeating it is safe."""

    code = "timed_out"


class BadReply(Error):
    """The reply is malformed."""

    code = "bad_reply"


class DaemonWarning(UserWarning):
    """A problem that failed no call, such as a key that the daemon ignored."""


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}


def error_of(code: str, message: str) -> Error:
    error = _BY_CODE.get(code, Error)(message)
    error.code = code
    return error
