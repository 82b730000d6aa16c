"""A server on loopback that answers hooks as it is told to."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockGuard(ThreadingHTTPServer):
    """Serves while it is entered. ``requests`` has the path, headers and body of each."""

    def __init__(self, answer="{}", status=200, is_slow=lambda body: False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer, self.status, self.is_slow = answer, status, is_slow
        self.requests = []
        self.is_over = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.is_over.set()
        self.shutdown()
        self.server_close()


class DeadGuard:
    """Holds a port on which nothing listens."""

    def __enter__(self):
        self._socket = socket.socket()
        self._socket.bind(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        return self

    def __exit__(self, *error):
        self._socket.close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append((self.path, self.headers, body))
        self.close_connection = True
        if self.server.is_slow(body):
            self.server.is_over.wait()
            return
        answer = self.server.answer.encode()
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *args):
        pass
