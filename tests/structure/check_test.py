"""Shows on small source trees that each rule of check.py can fail.

Usage: check_test.py CC NM
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CC, NM = sys.argv[1:3]


def check(files: dict[str, str]) -> tuple[int, str]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        commands = []
        files = {"server/cli/main.c": "int main(void) { return 0; }", **files}
        for name, text in files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")
            if name.endswith(".c"):
                command = [CC, "-o", f"{name}.o", "-c", name]
                subprocess.run(command, cwd=root, check=True)
                commands.append(
                    {"directory": folder, "file": str(path), "command": " ".join(command)}
                )
        (root / "compile_commands.json").write_text(json.dumps(commands))
        command = [sys.executable, str(Path(__file__).with_name("check.py")), folder, folder, NM]
        result = subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True)
        return result.returncode, result.stdout


def calling(name: str, callee: str) -> str:
    return f"void {callee}(void); void {name}(void) {{ {callee}(); }}"


class Rules(unittest.TestCase):
    def assert_reported(self, files: dict[str, str], message: str) -> None:
        status, output = check(files)
        self.assertEqual(status, 1)
        self.assertIn(message, output)

    def test_a_tree_in_order_passes(self) -> None:
        files = {
            "server/engine/map/a.h": "/* no socket, no memfd_create() */",
            "server/engine/b.h": '#include "engine/map/a.h"',
            "client_proto/platform/c.h": "int memfd_create();",
            "server/util/d.c": calling("d", "e"),
            "server/util/e.c": calling("e", "e"),
        }
        self.assertEqual(check(files), (0, "6 files are in order\n"))

    def test_an_include_that_points_up(self) -> None:
        files = {"server/engine/map/a.h": '#include "engine/b.h"', "server/engine/b.h": ""}
        self.assert_reported(files, "a.h includes server/engine/b.h, which is in a higher layer")

    def test_the_engine_including_wire(self) -> None:
        files = {"server/engine/a.h": '#include "wire/b.h"', "client_proto/wire/b.h": ""}
        self.assert_reported(files, "a.h includes client_proto/wire/b.h")

    def test_the_network_in_the_engine_or_the_geometry(self) -> None:
        self.assert_reported({"server/engine/a.h": "#include <msgpack.h>"}, "names msgpack")
        self.assert_reported({"client_proto/geometry/a.h": "nng_msg *m;"}, "names nng_msg")
        self.assert_reported({"server/engine/a.h": "#include <sys/socket.h>"}, "names socket")

    def test_a_linux_call_outside_platform(self) -> None:
        self.assert_reported({"server/cli/a.h": "int memfd_create();"}, "uses memfd_create")

    def test_a_circle_of_three_files(self) -> None:
        files = {f"server/util/{a}.c": calling(a, b) for a, b in zip("abc", "bca")}
        self.assert_reported(files, "server/util/c.c -> server/util/a.c")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
