"""Runs a command while app.js links to a map on a local port. Fails if anything connects to it."""

import pathlib
import select
import socket
import subprocess
import sys

with socket.create_server(("127.0.0.1", 0)) as server:
    origin = f"http://127.0.0.1:{server.getsockname()[1]}"
    pathlib.Path("app.js").write_text(f"//# sourceMappingURL={origin}/app.js.map\n")
    profile = pathlib.Path(__file__).with_name("app.cpuprofile").read_text()
    pathlib.Path("local.cpuprofile").write_text(profile)
    pathlib.Path("remote.cpuprofile").write_text(profile.replace("app.js", f"{origin}/app.js"))
    subprocess.run(sys.argv[1:], check=True)
    if select.select([server], [], [], 0)[0]:
        sys.exit("the command opened a connection")
