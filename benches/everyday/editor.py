"""Just enough of an editor to time a language server."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any


class Editor:
    def __init__(self, server: subprocess.Popen[bytes], file: Path) -> None:
        assert server.stdin and server.stdout
        self.requests, self.replies = server.stdin, server.stdout
        self.document = {"uri": file.as_uri(), "version": 1}
        self.version = 1
        self.send("initialize", {"capabilities": {}}, id=1)
        self.receive()
        self.send("initialized", {})
        opened = self.document | {"languageId": "php", "text": file.read_text()}
        self.send("textDocument/didOpen", {"textDocument": opened})
        self.receive()

    def send(self, method: str, params: object, **fields: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.requests.flush()

    def receive(self) -> Any:
        length = int(self.replies.readline().removeprefix(b"Content-Length:"))
        self.replies.readline()
        return json.loads(self.replies.read(length))

    def seconds_to_report(self, text: str, fault: str) -> float:
        """Replaces the file's text, and waits for a diagnostic that names the fault."""
        self.version += 1
        change = {"textDocument": self.document | {"version": self.version}, "contentChanges": [{"text": text}]}
        start = time.perf_counter()
        self.send("textDocument/didChange", change)
        while fault not in json.dumps(self.receive()):
            pass
        return time.perf_counter() - start
