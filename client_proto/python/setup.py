"""Puts libisobake and the daemon into the wheel.

They come from the CMake build folder that ISOBAKE_BUILD names, or else are built here.
"""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

SOURCE = Path(__file__).resolve().parent.parent.parent
BINARIES = ["libisobake.so.0", "isobake"]


def build_binaries(folder: Path) -> Path:
    options = [f"-DISOBAKE_{part}=OFF" for part in ("TESTS", "EXAMPLES", "INSTALL")]
    configure = ["cmake", "-S", str(SOURCE), "-B", str(folder), "-DCMAKE_BUILD_TYPE=Release"]
    subprocess.run(configure + options, check=True)
    subprocess.run(["cmake", "--build", str(folder), "-j", str(os.cpu_count() or 1)], check=True)
    return folder


class BuildWithBinaries(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        given = os.environ.get("ISOBAKE_BUILD")
        built = Path(given) if given else build_binaries(Path(self.build_lib).parent / "cmake")
        target = Path(self.build_lib) / "isobake" / "bin"
        target.mkdir(exist_ok=True)
        for name in BINARIES:
            shutil.copy(built / name, target)


# ctypes suits every Python 3, so the wheel is tied to the platform alone.
setup(
    cmdclass={"build_py": BuildWithBinaries},
    options={"bdist_wheel": {"plat_name": sysconfig.get_platform()}},
)
