"""Git repositories of rules, and an HTTP git server on loopback that wants a token."""

import base64
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from agentweir.repository.sources import digest_of
from samples import rule

TOKEN = "s3cret-t0ken"


def rule_text(rule_id, pattern, fires_on=None):
    cases = {"true_positives": [{"input": fires_on or pattern, "expected": "triggered"}]}
    return json.dumps(rule(pattern, id=rule_id, test_cases=cases), indent=1)


def pinning(url, ref, upstream_files):
    """A manifest with local rules and one pinned source, and its lock."""
    sources = [{"name": "up", "git": url, "ref": ref}, {"name": "local", "folder": "local"}]
    files = {name.removeprefix("rules/"): text.encode() for name, text in upstream_files.items()}
    lock = {"sources": {"up": {"pin": ref, "digest": digest_of(files)}}}
    return {"ruleset.yaml": json.dumps({"sources": sources}), "ruleset.lock": json.dumps(lock)}


def write_files(folder, files):
    """None deletes a file."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            (folder / name).unlink()
        else:
            (folder / name).write_text(text)


class Repository:
    def __init__(self, folder):
        self.folder = folder
        self.url = folder.as_uri()
        folder.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *args):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        command = ["git", *author, *args]
        return subprocess.check_output(command, cwd=self.folder, env=isolated, text=True).strip()

    def commit(self, files):
        write_files(self.folder, files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=Change the rules")
        return self.git("rev-parse", "HEAD")


class GitServer(ThreadingHTTPServer):
    """Serves the repositories in a folder. Requests for the one named ``held`` wait."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _GitHandler)
        self.folder = folder
        self.token = TOKEN
        self.held = None
        self.is_holding = threading.Event()
        self._released = threading.Event()

    def url(self, name, login=""):
        return f"http://{login}127.0.0.1:{self.server_port}/{name}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._released.set()
        self.shutdown()
        self.server_close()

    def hold(self):
        self.is_holding.set()
        self._released.wait()


class _GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        if self.server.token not in login.decode().split(":"):
            return self._answer(401, ["WWW-Authenticate: Basic realm=rules"], b"")
        path, _, query = self.path.partition("?")
        if path.split("/")[1] == self.server.held:
            return self.server.hold()
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        output = subprocess.run(
            ["git", "http-backend"], input=body, env=variables, capture_output=True
        )
        head, _, content = output.stdout.partition(b"\r\n\r\n")
        status = 404 if b"Status: 404" in head else 200
        return self._answer(status, head.decode().split("\r\n"), content)

    do_POST = do_GET

    def _answer(self, status, headers, content):
        self.send_response(status)
        for header in headers:
            self.send_header(*header.split(": ", 1))
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
