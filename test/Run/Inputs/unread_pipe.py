"""Saves to a file and to a pipe that nobody reads, and signals jsprof until it gives up."""

import os
import time

from programs import eventually, expect, running

os.mkfifo("unread.json")
with running("jsprof", "run", "-o", "unread.json", "-o", "file.json", "app.js") as program:
    print(expect(program.stderr, "wrote.*"))

    def has_ended() -> bool:
        program.terminate()
        time.sleep(0.1)
        return program.poll() is not None

    eventually(has_ended)
    print("status", program.returncode)
