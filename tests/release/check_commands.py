"""The release's commands, flags, routes and metrics are still there, and draw the same pictures."""

import http.client
import re
import sys

from PIL import Image

import script
from harness import DEADLINE_S, NEW, OLD, run, scratch_folder, serve

COMMANDS = ("serve", "render", "snapshot", "stats", "call", "load")


def require_kept(what, old, new):
    assert old, what
    if lost := set(old) - set(new):
        sys.exit(f"{what} lost {sorted(lost)}")


def flags(version, command):
    return re.findall(r"(?<= )--?[a-z][-a-z]*", run(version.build / "isobake", command, "--help"))


def picture(version, folder, *words):
    run(version.build / "isobake", *words, "-o", "out.png", cwd=folder)
    with Image.open(folder / "out.png") as image:
        return image.size, image.convert("RGBA").tobytes()


def get(daemon, route, token):
    connection = http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=DEADLINE_S)
    connection.request("GET", route, headers={"Authorization": f"Bearer {token}"})
    response = connection.getresponse()
    return response.status, response.getheader("Content-Type"), response.read().decode()


def metrics(daemon):
    """Each series with its labels, and each metric's type."""
    text = get(daemon, "/metrics", "secret-of-the-test")[2]
    return re.findall(r"^# TYPE .*|^(?!isobake_build)\w+(?:\{.*\})?", text, re.M)


def check_renders(folder):
    for words in (["demo", "--rect=-300,900,700,600"], ["town.tmx", "--canvas", "tiled"],
                  ["town.tmx", "--sorted", "walls", "--time-ms", "120", "--hide", "roofs"],
                  ["staggered.tmx", "--show", "secret"], ["infinite.tmx"], ["town.tmj"],
                  ["--generate", "7,scale=256", "--rect=-300,-200,600,400"]):
        if picture(OLD, folder, "render", *words) != picture(NEW, folder, "render", *words):
            sys.exit(f"render {' '.join(words)} draws another picture")


def check_daemons(folder, old, new):
    for route in ("/healthz", "/metrics", "/nothing"):
        for token in ("secret-of-the-test", "wrong"):
            then, now = (get(daemon, route, token)[:2] for daemon in (old, new))
            assert then == now, (route, then, now)
    pictures = {picture(version, folder, "snapshot", "--connect", daemon.url, "--zoom", "0.2")
                for version in (OLD, NEW) for daemon in (old, new)}
    assert len(pictures) == 1, "snapshot draws another picture"
    require_kept("/metrics", metrics(old), metrics(new))


for command in COMMANDS:
    require_kept(command, flags(OLD, command), flags(NEW, command))
with scratch_folder() as folder:
    script.write_maps(folder)
    check_renders(folder)
    token = folder / "token"
    token.touch(0o600)
    token.write_text("secret-of-the-test")
    with serve(OLD, "--token-file", token) as old, serve(NEW, "--token-file", token) as new:
        check_daemons(folder, old, new)
