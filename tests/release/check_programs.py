"""The release's C programs run on today's library, and build on today's headers.

They also run on the release's library against today's daemon.
"""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

from harness import HERE, NEW, OLD, run, scratch_folder, serve

# The release's examples and its sample game, as a project that finds an installed isobake.
PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
project(released LANGUAGES C)
find_package(PkgConfig REQUIRED)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Werror)
find_package(isobake 0.1 CONFIG REQUIRED)
add_subdirectory("{OLD.source}/tests/deploy/consumer" consumer)
add_subdirectory("{OLD.source}/client_proto/examples" examples)
"""


def run_on(library, *words):
    """Runs a program on that version's library. The programs have no search path of their own."""
    environment = {**os.environ, "LD_LIBRARY_PATH": str(library.build),
                   "SDL_VIDEODRIVER": "dummy", "SDL_RENDER_DRIVER": "software"}
    assert f"{library.build}/libisobake.so.0" in run("ldd", words[0], env=environment)
    return run(*words, env=environment)


def build_on_new_headers(folder):
    run("cmake", "--install", NEW.build, "--prefix", folder / "prefix")
    (folder / "CMakeLists.txt").write_text(PROJECT)
    run("cmake", "-S", folder, "-B", folder / "build", f"-DCMAKE_PREFIX_PATH={folder}/prefix",
        "-DCMAKE_SKIP_RPATH=ON")
    run("cmake", "--build", folder / "build", "--parallel", "2")
    return folder / "build"


def check_examples(examples, library):
    with serve(NEW) as daemon, scratch_folder() as folder:
        assert run_on(library, examples / "pan", daemon.url).startswith("120 frames")
        if (examples / "town").exists():
            # It starts the daemon that lies in the folder above its own.
            (folder / "isobake").symlink_to(NEW.build / "isobake")
            (folder / "examples").mkdir()
            run_on(library, shutil.copy(examples / "town", folder / "examples"), "--script")


def check_old_caller(folder):
    program = folder / "old_caller"
    run("cc", f"-I{OLD.source}/include", HERE / "old_caller.c", f"-L{OLD.build}", "-lisobake",
        "-o", program)
    outputs = []
    for library, server in ((OLD, OLD), (OLD, NEW), (NEW, NEW)):
        with serve(server) as daemon:
            outputs.append(run_on(library, program, daemon.url))
    assert len(set(outputs)) == 1, "\n".join(outputs)


def check_rebuilt(folder):
    build = build_on_new_headers(folder)
    with serve(NEW) as daemon:
        run_on(NEW, build / "consumer/game", daemon.url)
        run_on(NEW, build / "examples/pan", daemon.url)


with scratch_folder() as folder, ThreadPoolExecutor() as pool:
    for job in (pool.submit(check_old_caller, folder), pool.submit(check_rebuilt, folder),
                pool.submit(check_examples, OLD.build / "examples", NEW),
                pool.submit(check_examples, OLD.build / "examples", OLD)):
        job.result()
