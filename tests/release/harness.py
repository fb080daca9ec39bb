"""What the checks share: the two versions' files, and a daemon of either version.

Each check takes three folders: the release's, today's source and today's build.
"""

import contextlib
import re
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import msgpack

HERE = Path(__file__).parent
DEADLINE_S = 120


class Version(NamedTuple):
    source: Path
    build: Path


OLD = Version(Path(sys.argv[1], "source"), Path(sys.argv[1], "build"))
NEW = Version(Path(sys.argv[2]), Path(sys.argv[3]))


def run(*words, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(words, capture_output=True, text=True, timeout=DEADLINE_S, **options)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, words))} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


@contextlib.contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory(prefix="isobake-release-") as folder:
        yield Path(folder)


class Connection:
    """nng's REQ protocol on a Unix socket."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(DEADLINE_S)
        self.socket.connect(str(path))
        self.stream = self.socket.makefile("rb")
        self.socket.sendall(b"\0SP\0\0\x30\0\0")
        self.stream.read(8)

    def ask(self, request):
        """Sends a request, or bytes as they are, and gives the reply."""
        body = request if isinstance(request, bytes) else msgpack.packb(request)
        self.socket.sendall(struct.pack(">BQI", 1, len(body) + 4, 1 << 31) + body)
        header = self.stream.read(13)
        if not header:
            sys.exit(f"the daemon hung up on {request!r:.500}")
        return msgpack.unpackb(self.stream.read(struct.unpack(">BQI", header)[1] - 4))


class Daemon(NamedTuple):
    url: str
    port: int
    connection: Connection


@contextlib.contextmanager
def serve(version, *flags):
    with scratch_folder() as folder, open(folder / "log", "w") as log:
        url = f"ipc://{folder}/socket"
        words = [version.build / "isobake", "serve", "--listen", url,
                 "--listen", "ws://127.0.0.1:0", "--workers", "2", "--exit-with-parent", *flags]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log,
                              text=True) as process:
            try:
                ready = next(line for line in process.stdout if "ready" in line)
                port = int(re.search(r"ws://[^:]+:(\d+)", ready)[1])
                yield Daemon(url, port, Connection(folder / "socket"))
            finally:
                process.terminate()
                if process.wait(DEADLINE_S):
                    sys.exit(f"{words[0]} gave {process.returncode}:\n"
                             + (folder / "log").read_text())
