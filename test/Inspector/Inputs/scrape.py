"""Has `go tool pprof` fetch from an inspector."""

import subprocess
from urllib.parse import urlsplit

from live import inspected

with inspected("until-eof.js") as (_, url):
    endpoint = f"http://{urlsplit(url).netloc}/debug/pprof/profile?seconds=1"
    subprocess.run(["go", "tool", "pprof", "-top", "-tagfocus=tenant=acme", endpoint], check=True)
