"""Builds the wheel, and uses it in an environment that has nothing else."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

from PIL import Image

SOURCE = Path(__file__).resolve().parents[2]
CHECK = """
import importlib.metadata, os, isobake
with isobake.Client.spawn() as own, isobake.Client(own.url) as client:
    assert client.call("hello")["maps"] == ["demo"]
    assert client.call("hello")["version"] == importlib.metadata.version("isobake")
    print(os.readlink(f"/proc/{own.daemon_pid}/exe"))
print(next(line.split()[-1] for line in open("/proc/self/maps") if "libisobake" in line))
"""


class Wheel(unittest.TestCase):
    def run_in(self, folder, *command, input=None, **variables):
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(folder), **variables}
        done = subprocess.run(
            command, cwd=folder, env=environment, input=input, text=True, capture_output=True
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_it_works_outside_the_checkout(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        leftovers = shutil.ignore_patterns("build", "dist", "*.egg-info", "__pycache__")
        shutil.copytree(SOURCE / "client_proto/python", folder / "source", ignore=leftovers)
        self.run_in(
            folder, sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", ".", "source",
            ISOBAKE_BUILD=os.environ["ISOBAKE_BUILD"],
        )
        (wheel,) = folder.glob("isobake-*-py3-none-linux_*.whl")
        names = zipfile.ZipFile(wheel).namelist()
        self.assertIn("isobake/py.typed", names)
        self.assertTrue(any(name.endswith("/LICENSE") for name in names))
        shutil.move(folder / "source/examples/map_bot.py", folder)
        shutil.rmtree(folder / "source")

        python = folder / "env/bin/python"
        self.run_in(folder, sys.executable, "-m", "venv", "--without-pip", "env")
        install = ["install", "--no-index", "--no-compile", wheel]
        self.run_in(folder, sys.executable, "-m", "pip", "--python", python, *install)
        used = self.run_in(folder, python, "-I", "-c", CHECK).split()
        self.assertEqual([Path(path).name for path in used], ["isobake", "libisobake.so.0"])
        self.assertTrue(all(Path(path).is_relative_to(folder / "env") for path in used), used)

        level = SOURCE / "tests/cases/flat.tmx"
        self.run_in(folder, python, "-I", "map_bot.py", level, input="hello\n\nshow me 1 2\n")
        with Image.open(folder / "1_2.png") as answer:
            self.assertEqual(answer.size, (640, 400))
            self.assertEqual(answer.convert("RGBA").getpixel((320, 200))[3], 255)


unittest.main()
