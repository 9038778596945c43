"""A real server, and a relay in front of it that makes faults."""

import contextlib
import http.client
import http.server
import os
import re
import subprocess
import threading
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("VIX_PROGRAMS", REPOSITORY / "build/bin")).resolve()


def run(program, *arguments, **options):
    return subprocess.run([PROGRAMS / program, *arguments], check=True, stdout=subprocess.PIPE, text=True,
                          **options).stdout


def until(condition):
    end = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < end, "It never came true."
        time.sleep(0.02)
    return result


class Server(contextlib.AbstractContextManager):
    def __init__(self, folder, *flags):
        self.data = folder / "data"
        self.port = 0
        self._log = folder / "server.log"
        self._flags = flags
        self.start()
        self.url = f"{'https' if '--tls' in flags else 'http'}://127.0.0.1:{self.port}"

    def start(self):
        with open(self._log, "w") as log:
            self._process = subprocess.Popen([PROGRAMS / "vixserver", "--data", self.data, "--workers", "1", "--http",
                                              f"127.0.0.1:{self.port}", *self._flags], stderr=log)

        def address():
            assert self._process.poll() is None, self._log.read_text()
            return re.search(r"serving HTTP address=\S+:(\d+)\s", self._log.read_text())

        self.port = int(until(address)[1])

    def kill(self):
        self._process.kill()
        self._process.wait()

    def command(self, *arguments):
        return run("vixclient", *arguments, "--server", f"unix:{self.data}/server.sock")

    @contextlib.contextmanager
    def paused(self):
        self.command("pause")
        try:
            yield
        finally:
            self.command("resume")

    def __exit__(self, *error):
        self._process.terminate()
        self._process.wait()


@contextlib.contextmanager
def serving(handler):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Relay(contextlib.ExitStack):
    """Passes each request on. `tamper(request, answer)` may change the answer's status, body and length."""

    def __init__(self, server):
        super().__init__()
        self.requests = []
        self.tamper = lambda request, answer: None
        self.most_at_once = 0
        relay, at_once = self, set()

        class Handler(http.server.BaseHTTPRequestHandler):
            def relay(self):
                self.body = self.rfile.read(length := int(self.headers.get("Content-Length", 0)))
                if len(self.body) < length:
                    return
                at_once.add(self)
                relay.most_at_once = max(relay.most_at_once, len(at_once))
                relay.requests.append(self)
                with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
                    connection.request(self.command, self.path, self.body or None, dict(self.headers))
                    answer = connection.getresponse()
                    answer.body, answer.claimed = answer.read(), None
                relay.tamper(self, answer)
                at_once.remove(self)
                if answer.status:
                    self.send_response(answer.status)
                    self.send_header("Content-Length", str(answer.claimed or len(answer.body)))
                    self.end_headers()
                    self.wfile.write(answer.body)

            do_GET = do_POST = do_DELETE = relay

            def log_message(self, *arguments):
                pass

        self.url = self.enter_context(serving(Handler))

    def posts(self):
        return [request for request in self.requests if request.command == "POST"]
