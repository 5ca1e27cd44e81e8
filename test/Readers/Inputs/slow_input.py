"""Runs jsprof with a terminal for stderr, and holds back its input until it shows progress."""

import os
import pty
import subprocess

terminal, device = pty.openpty()
command = ["jsprof", "convert", "-", "--format", "collapsed", "-o", "-"]
with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=device) as child:
    os.close(device)
    shown = b""
    while b" s)" not in shown:
        shown += os.read(terminal, 4096)
    print(shown, flush=True)
    child.communicate(b"main 1\n")
