"""usage: toggle.py OUTPUT. Records with SIGUSR1 while no DevTools is open."""

import signal
import sys
import time

from live import script
from programs import expect, finish, running

with running("jsprof", "run", "--manual", "-o", sys.argv[1], script("until-eof.js")) as program:
    expect(program.stdout, "ready")
    for _ in range(2):
        program.send_signal(signal.SIGUSR1)
        print(expect(program.stderr, "recording;.*"))
        time.sleep(0.5)
        program.send_signal(signal.SIGUSR1)
        print(expect(program.stderr, "wrote.*"))
    finish(program)
