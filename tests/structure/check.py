"""Checks the layering that docs/architecture.md describes.

Usage: check.py SOURCE_DIR BUILD_DIR [NM]
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# Lowest first. A file belongs to the deepest folder here that holds it.
LAYERS = [
    "include",
    "client_proto/base",
    "client_proto/platform",
    "client_proto/geometry",
    "client_proto/scene",
    "client_proto/wire",
    "client_proto/client",
    "server/util",
    "server/engine/map",
    "server/engine/codecs",
    "server/engine/worldgen",
    "server/engine/raster",
    "server/engine/tiled",
    "server/engine/export",
    "server/engine/sprites",
    "server/engine/jobs",
    "server/engine/cache",
    "server/engine/registry",
    "server/engine/frame",
    "server/engine",
    "server/daemon/net",
    "server/daemon/rpc",
    "server/daemon/fields",
    "server/daemon/ops",
    "server/daemon/http",
    "server/daemon",
    "server/cli",
]
INCLUDE_PATH = ["server", "client_proto", "include"]
PLATFORM = "client_proto/platform/"
OFFLINE = ("server/engine/", "server/util/", "client_proto/geometry/", "client_proto/scene/")
ONLINE = ("client_proto/wire/", "client_proto/client/")

INCLUDE = re.compile(r'^#\s*include\s*[<"]([^>"]+)', re.MULTILINE)
COMMENT_OR_LITERAL = re.compile(r"/\*.*?\*/|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])'", re.DOTALL)
NETWORK = re.compile(
    r"\b(?:msgpack\w*|nng\w*|socket\w*|sockaddr\w*|[gs]etsockopt|uv_(?:tcp|udp|pipe)_\w+)\b"
)
LINUX_ONLY = re.compile(
    r"<(?:linux/\w+|malloc|sys/(?:epoll|eventfd|inotify|prctl|signalfd|syscall|timerfd))\.h>"
    r"|\b(?:accept4|close_range|epoll_\w+|eventfd|fallocate|gettid|inotify_\w+|malloc_trim|mallopt"
    r"|memfd_create|mremap|openat2|pipe2|prctl|prlimit|pthread_[gs]etaffinity_np|renameat2"
    r"|sched_[gs]etaffinity|signalfd|statx|syscall|timerfd_\w+)(?=\()"
    r"|\b(?:F_(?:ADD|GET)_SEALS|MADV_(?:NO)?HUGEPAGE|MAP_POPULATE|O_PATH|O_TMPFILE|SCHED_BATCH"
    r"|SCHED_IDLE|SO_PEERCRED)\b"
)

Sources = dict[str, str]  # text by path
Graph = dict[str, set[str]]  # for each file, the files whose symbols it uses


def layer_of(path: str) -> int:
    folders = [folder for folder in LAYERS if path.startswith(folder + "/")]
    return LAYERS.index(max(folders, key=len))


def check_includes(sources: Sources) -> Iterator[str]:
    for path, text in sources.items():
        for name in INCLUDE.findall(text):
            for header in (f"{folder}/{name}" for folder in INCLUDE_PATH):
                if header not in sources:
                    continue
                if layer_of(header) > layer_of(path):
                    yield f"{path} includes {header}, which is in a higher layer"
                elif path.startswith(OFFLINE) and header.startswith(ONLINE):
                    yield f"{path} includes {header}, which is about messages"


def check_names(sources: Sources) -> Iterator[str]:
    for path, text in sources.items():
        code = COMMENT_OR_LITERAL.sub(" ", text)
        if path.startswith(OFFLINE):
            for name in sorted(set(NETWORK.findall(code))):
                yield f"{path} names {name}, which is about messages"
        if not path.startswith(PLATFORM):
            for name in sorted(set(LINUX_ONLY.findall(code))):
                yield f"{path} uses {name}, which belongs in {PLATFORM}"


def reachable(graph: Graph, start: str) -> set[str]:
    found: set[str] = set()
    pending = [start]
    while pending:
        new = graph[pending.pop()] - found
        found |= new
        pending += new
    return found


def check_circles(graph: Graph) -> Iterator[str]:
    reach = {path: reachable(graph, path) for path in graph}
    circles = {tuple(sorted(b for b in reach[a] if a in reach[b])) for a in graph}
    for circle in sorted(circles - {()}):
        calls = (f"\n  {a} -> {b}" for a in circle for b in circle if b in graph[a])
        yield "files call each other in a circle:" + "".join(calls)


def read_sources(root: Path) -> Sources:
    paths = {path for folder in LAYERS for path in (root / folder).rglob("*.[ch]")}
    return {str(path.relative_to(root)): path.read_text("utf-8") for path in sorted(paths)}


def read_graph(root: Path, build: Path, nm: str, sources: Sources) -> Graph:
    source_of: dict[str, str] = {}
    for entry in json.loads((build / "compile_commands.json").read_text("utf-8")):
        file, output = Path(entry["file"]).resolve(), re.search(r" -o (\S+)", entry["command"])
        if output and root in file.parents and str(file.relative_to(root)) in sources:
            built = Path(entry["directory"], output[1])
            if built.exists():  # tests and fuzzers compile some sources again, on demand
                source_of[str(built)] = str(file.relative_to(root))
    missing = {path for path in sources if path.endswith(".c")} - set(source_of.values())
    if missing:
        sys.exit(f"not built: {', '.join(sorted(missing))}")

    command = [nm, "-A", "-g", "-P", *source_of]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    defined_in: dict[str, str] = {}
    used: dict[str, set[str]] = {path: set() for path in source_of.values()}
    for line in listing.splitlines():
        name, _, rest = line.rpartition(": ")
        symbol, kind = rest.split()[:2]
        if kind == "U":
            used[source_of[name]].add(symbol)
        elif kind in "BDRT":
            defined_in[symbol] = source_of[name]
    return {path: {defined_in[s] for s in used[path] & defined_in.keys()} for path in used}


def main(root: Path, build: Path, nm: str) -> int:
    sources = read_sources(root)
    graph = read_graph(root, build, nm, sources)
    problems = [*check_includes(sources), *check_names(sources), *check_circles(graph)]
    print("\n".join(problems) or f"{len(sources)} files are in order")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), (sys.argv[3:] or ["nm"])[0]))
