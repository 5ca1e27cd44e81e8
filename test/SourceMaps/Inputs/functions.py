"""Lists the functions of a `jsprof report --json` on standard input, as `name url:line`."""

import json
import sys

functions = json.load(sys.stdin)["functions"]
print("\n".join(sorted(f"{f['name']} {f['url']}:{f['line']}" for f in functions)))
