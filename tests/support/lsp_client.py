"""A small editor that talks to the real server over stdio, in raw JSON."""

import itertools
import json
import os
import queue
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

PATIENCE = 90
SERVER = [str(Path(sys.executable).with_name("edgewise")), "serve"]
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
STALE = "Stale: the code has changed since."
CAPABILITIES = {
    "window": {"workDoneProgress": True, "showMessage": {}},
    "workspace": {
        "applyEdit": True,
        "workspaceEdit": {"documentChanges": True},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "codeLens": {"refreshSupport": True},
    },
}


class Client:
    """Files are named relative to the root, and places in them by a piece of their text."""

    def __init__(self, root, options, encoding="utf-16", answer=None, capabilities=CAPABILITIES):
        self.root = root
        self.answer = answer
        """The title to choose when asked, or an exception for an editor that cannot ask."""
        self.received = []
        self.published = {}
        self._published_versions = {}
        self._replies = {}
        self.buffers = {}
        self.versions = {}
        self._encoding = encoding
        self._ids = itertools.count(1)
        self._inbox = queue.SimpleQueue()
        self.process = subprocess.Popen(
            SERVER, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        threading.Thread(target=self._read, daemon=True).start()
        self.capabilities = self.request(
            "initialize",
            processId=os.getpid(),
            rootUri=root.as_uri(),
            capabilities=capabilities | {"general": {"positionEncodings": [encoding]}},
            initializationOptions=options,
        )["capabilities"]
        self.notify("initialized")

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def begin(self, method, **params):
        """Send a request without waiting, and return its ID."""
        identifier = next(self._ids)
        self._send(id=identifier, method=method, params=params or None)
        return identifier

    def reply(self, identifier):
        return self.wait(lambda: self._replies.pop(identifier, None))

    def request(self, method, **params):
        reply = self.reply(self.begin(method, **params))
        assert "error" not in reply, reply["error"]
        return reply.get("result")

    def wait(self, condition):
        """Handle the server's messages until the condition gives something true."""
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, f"Still waiting after: {self.log()}"
            try:
                self._handle(self._inbox.get(timeout=0.05))
            except queue.Empty:
                assert self.process.poll() is None, "The server exited."
        return result

    def linger(self, seconds=0.8):
        """Give the server the chance to do something that it must not."""
        until = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > until)

    def sent(self, method):
        return [m.get("params") for m in self.received if m.get("method") == method]

    def messages(self):
        return [params["message"] for params in self.sent("window/showMessage")]

    def log(self):
        return [params["message"] for params in self.sent("window/logMessage")]

    def states(self):
        """Each state that the server has gone through."""
        return [s for s, _ in itertools.groupby(p["state"] for p in self.sent("edgewise/status"))]

    def uri(self, name):
        return (self.root / name).as_uri()

    def text(self, name):
        return (
            self.buffers[name] if name in self.buffers else (self.root / name).read_bytes().decode()
        )

    def open(self, name):
        self.buffers[name], self.versions[name] = self.text(name), 1
        language = "python" if name.endswith(".py") else "typescript"
        item = {"uri": self.uri(name), "languageId": language, "version": 1}
        self.notify("textDocument/didOpen", textDocument=item | {"text": self.buffers[name]})

    def edit(self, name, old, new):
        assert old in self.text(name)
        self.replace_text(name, self.text(name).replace(old, new, 1))

    def replace_text(self, name, text):
        self.buffers[name] = text
        self.versions[name] += 1
        self.notify(
            "textDocument/didChange",
            textDocument={"uri": self.uri(name), "version": self.versions[name]},
            contentChanges=[{"text": text}],
        )

    def save(self, name):
        (self.root / name).write_bytes(self.buffers[name].encode())
        self.notify("textDocument/didSave", textDocument={"uri": self.uri(name)})

    def position(self, name, piece):
        text = self.text(name)
        lines = re.split(r"\r\n|\n", text[: text.index(piece)])
        codec, width = CODECS[self._encoding]
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // width}

    def quote(self, name, span):
        """The text that a range covers."""
        return self.text(name)[self._offset(name, span["start"]) : self._offset(name, span["end"])]

    def focus(self, name, piece):
        self.notify("edgewise/focus", **self._place(name, piece))

    def hover(self, name, piece):
        result = self.request("textDocument/hover", **self._place(name, piece))
        return result and result["contents"]["value"]

    def lenses(self, name):
        return self.request("textDocument/codeLens", textDocument={"uri": self.uri(name)})

    def titles(self, name):
        return [lens["command"]["title"] for lens in self.lenses(name)]

    def status(self, name):
        """The lens that gives the state of the file's first property."""
        return next(title for title in self.titles(name) if title.startswith("Edgewise: "))

    def actions(self, name, piece):
        position = self.position(name, piece) if isinstance(piece, str) else piece
        actions = self.request(
            "textDocument/codeAction",
            textDocument={"uri": self.uri(name)},
            range={"start": position, "end": position},
            context={"diagnostics": []},
        )
        return [action["command"] for action in actions]

    def act(self, name, piece, title):
        """Choose the first code action there whose title starts so."""
        offered = self.actions(name, piece)
        chosen = [command for command in offered if command["title"].startswith(title)]
        assert chosen, [command["title"] for command in offered]
        return self.command(chosen[0]["command"], *chosen[0]["arguments"])

    def command(self, command, *arguments):
        return self.request("workspace/executeCommand", command=command, arguments=list(arguments))

    def diagnostics(self, name, code=None):
        found = self.published.get(self.uri(name), [])
        return [diagnostic for diagnostic in found if code in (None, diagnostic["code"])]

    def marked(self, name, code, stale=False):
        """The text under each mark that was found on the present text, or else on an earlier."""
        if (self._published_versions.get(self.uri(name)) or 1) != self.versions.get(name, 1):
            return []
        found = (d for d in self.diagnostics(name, code) if d["message"].endswith(STALE) == stale)
        return [self.quote(name, diagnostic["range"]) for diagnostic in found]

    def hints(self, name):
        """By the text of their lines."""
        lines = re.split(r"\r\n|\n", self.text(name))
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": len(lines), "character": 0}}
        hints = self.request(
            "textDocument/inlayHint", textDocument={"uri": self.uri(name)}, range=whole
        )
        return [(lines[hint["position"]["line"]].strip(), hint["label"]) for hint in hints]

    def settle(self, after=0):
        """Wait until a search that began after so many changes of state has ended."""
        self.wait(lambda: "running" in self.states()[after:-1] and self.states()[-1] != "running")
        return self.command("edgewise.explain")

    def explore(self, selector):
        """Run a property to its end, and return its first case's report and decision trace."""
        before = len(self.states())
        self.command("edgewise.run", selector)
        campaigns = self.settle(before)["campaigns"]
        return (campaigns[0]["report"], campaigns[0]["trace"]) if campaigns else (None, None)

    def _place(self, name, piece):
        return {"textDocument": {"uri": self.uri(name)}, "position": self.position(name, piece)}

    def _offset(self, name, position):
        lines = re.split(r"(?<=\n)", self.text(name))
        codec, width = CODECS[self._encoding]
        units = lines[position["line"]].encode(codec)[: position["character"] * width]
        return sum(map(len, lines[: position["line"]])) + len(units.decode(codec))

    def _apply(self, edit):
        if "changes" in edit:
            [(uri, edits)] = edit["changes"].items()
            change = {"textDocument": {"uri": uri, "version": None}, "edits": edits}
        else:
            [change] = edit["documentChanges"]
        [name] = [name for name in self.buffers if self.uri(name) == change["textDocument"]["uri"]]
        if change["textDocument"]["version"] not in (None, self.versions[name]):
            return {"applied": False}
        text = self.text(name)
        ordered = sorted(change["edits"], key=lambda e: self._offset(name, e["range"]["start"]))
        for piece in reversed(ordered):
            start, end = (self._offset(name, piece["range"][side]) for side in ("start", "end"))
            text = text[:start] + piece["newText"] + text[end:]
        self.replace_text(name, text)
        return {"applied": True}

    def _handle(self, message):
        self.received.append(message)
        if "method" not in message:
            self._replies[message["id"]] = message
        method, params = message.get("method"), message.get("params")
        if method == "textDocument/publishDiagnostics":
            self.published[params["uri"]] = params["diagnostics"]
            self._published_versions[params["uri"]] = params.get("version")
        elif method == "workspace/applyEdit":
            self._send(id=message["id"], result=self._apply(params["edit"]))
        elif method == "window/showMessageRequest" and isinstance(self.answer, Exception):
            self._send(id=message["id"], error={"code": -32601, "message": "Method not found"})
        elif method == "window/showMessageRequest":
            self._send(id=message["id"], result=self.answer and {"title": self.answer})
        elif method == "window/showDocument":
            self._send(id=message["id"], result={"success": True})
        elif method and "id" in message:
            self._send(id=message["id"], result=None)

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _read(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                length = int(header.removeprefix(b"Content-Length:"))
                while stream.readline().strip():
                    pass
                self._inbox.put(json.loads(stream.read(length)))
