"""Each piece of C in the tutorial stands in the file that was last linked before it."""

import re
import sys
from pathlib import Path

page = Path(sys.argv[1])
source, pieces = None, 0
for link, code in re.findall(r"\]\(([^)]+\.c)\)|```c\n(.*?)```", page.read_text("utf-8"), re.S):
    if link:
        source = page.parent / link
    else:
        pieces += 1
        if " ".join(code.split()) not in " ".join(source.read_text("utf-8").split()):
            sys.exit(f"{source.name} no longer has:\n{code}")
assert pieces > 0
