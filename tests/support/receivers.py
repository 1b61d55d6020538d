"""Loopback stand-ins for what alerts are sent to."""

import json
import socketserver
import threading
from email import message_from_bytes, policy


def taken(site, path):
    """The JSON bodies that a `Site` accepted at a path."""
    return [json.loads(visit.body) for visit in site.visits if visit.path == path and visit.status == 200]


class MailServer(socketserver.ThreadingTCPServer):
    """Speaks just enough SMTP. `verdict` is its answer to each message."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.verdict, self.connections, self.messages = 250, 0, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        self._say(220)
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self._say(354)
                message = b"".join(iter(self.rfile.readline, b".\r\n"))
                if self.server.verdict == 250:
                    self.server.messages.append(message_from_bytes(message, policy=policy.default))
                self._say(self.server.verdict)
            else:
                self._say(221 if line.upper().startswith(b"QUIT") else 250)

    def _say(self, code):
        self.wfile.write(b"%d noted\r\n" % code)
