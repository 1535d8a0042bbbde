"""The real program in a real pseudo-terminal, with an emulator to read its screen."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte

PATIENCE = 90
COMMAND = (sys.executable, "-m", "mlp_tui")


class Terminal:
    def __init__(self, *words, size=(80, 24), command=COMMAND, **environment):
        self.master, self._slave = os.openpty()
        self.settings_before = termios.tcgetattr(self.master)
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.output = bytearray()
        self._shown = 0
        self._set_size(*size)
        ignored = ("NO_COLOR", "COLUMNS", "LINES")
        inherited = {name: value for name, value in os.environ.items() if name not in ignored}
        self.process = subprocess.Popen(
            [*command, *map(str, words)],
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            env=inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | environment,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        for end in (self.master, self._slave):
            if end is not None:
                os.close(end)

    @property
    def text(self):
        self._stream.feed(bytes(self.output[self._shown :]))
        self._shown = len(self.output)
        return "\n".join(self.screen.display)

    def rewind(self):
        """Have the screen show `output` again from its start."""
        self.screen.reset()
        self._stream, self._shown = pyte.ByteStream(self.screen), 0

    def read(self, seconds):
        """Take in what the program writes for that long."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if select.select([self.master], [], [], left)[0]:
                self.output += os.read(self.master, 2**16)

    def wait_for(self, text):
        deadline = time.monotonic() + PATIENCE
        while text not in self.text:
            assert time.monotonic() < deadline, f"No {text!r} in\n{self.text}"
            self.read(0.05)

    def press(self, keys):
        os.write(self.master, keys.encode())

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)
        self.process.send_signal(signal.SIGWINCH)

    def hang_up(self, with_sighup=True):
        """As when the window is closed or an SSH link drops."""
        os.close(self.master)
        self.master = None
        if with_sighup:
            self.process.send_signal(signal.SIGHUP)

    def finish(self):
        """Wait for the program to end, and return its status."""
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None:
            assert time.monotonic() < deadline, f"Still running:\n{self.text}"
            self.read(0.05)
        self.read(0.05)
        return self.process.returncode

    @property
    def farewell(self):
        return self.output.rpartition(b"\x1b[?1049l")[2].decode()

    @property
    def restored(self):
        """Line editing is back, the cursor shows, and neither the other screen nor the mouse is on."""
        last = self.output.rfind
        off = all(
            last(b"\x1b[?%dl" % mode) >= last(b"\x1b[?%dh" % mode) for mode in (1049, 1000, 1003, 1006, 2004)
        )
        cursor = last(b"\x1b[?25h") >= last(b"\x1b[?25l")
        return off and cursor and termios.tcgetattr(self.master) == self.settings_before

    def _set_size(self, columns, rows):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
