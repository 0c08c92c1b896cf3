"""Runs a command for as long as standard input stays open.

The command runs in a separate session, so Ctrl-C signals only the gateway, which drains the streams and then closes the
pipe. The pipe also closes if the gateway is killed. In both cases the command receives SIGTERM.
"""

import os
import subprocess
import sys
import threading


def terminate_at_end_of_input(child: subprocess.Popen[bytes]) -> None:
    os.read(0, 1)
    child.terminate()


def main() -> int:
    os.setsid()
    # The pipe lets the command detect that this process was killed.
    child = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE)
    threading.Thread(target=terminate_at_end_of_input, args=(child,), daemon=True).start()
    exit_status = child.wait()
    # As in a shell, death by a signal is reported as 128 plus its number.
    return exit_status if exit_status >= 0 else 128 - exit_status


if __name__ == "__main__":
    sys.exit(main())
