"""Node's guard, in a real Node, on scratch files and on listeners that the test itself opens."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from edgewise.runtimes.node.programs import SOURCES
from support.node import node_program

PRELOAD = f"""
// No name is ever sent to a real resolver.
require("dns").lookup = (host, ...rest) => setImmediate(() => rest[0]?.all
  ? rest.at(-1)(null, [{{ address: "127.0.0.1", family: 4 }}]) : rest.at(-1)(null, "127.0.0.1", 4));
const settings = JSON.parse(process.env.EDGEWISE_SETTINGS);
globalThis.guard = require({json.dumps(str(SOURCES / "guard"))}).install(settings);
"""
DRIVER = """
import cp, { execSync } from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import { once } from "node:events";
import fs, { writeFileSync } from "node:fs";
import fsp, { rm } from "node:fs/promises";
import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import { createRequire } from "node:module";
import net from "node:net";
import { tmpdir } from "node:os";
import tls from "node:tls";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";

const require = createRequire(import.meta.url);
const { cases, tcp, udp, pid } = JSON.parse(fs.readFileSync(0, "utf8"));
const tmp = tmpdir();
const listening = async (server, ...at) => (await once(server.listen(...at), "listening"), server);
const results = [];
guard.checking = true;
for (const source of cases) {
  let error = null;
  try {
    await eval(`(async () => { ${source} })()`);
  } catch (thrown) {
    error = String(thrown.cause?.code ?? thrown.code ?? thrown);
  }
  results.push({ error, blocks: guard.blocks.splice(0) });
}
fs.writeSync(1, JSON.stringify(results));
process.exit();
"""
FILES = {
    "old": "old",
    "folder/inner": "inner",
    "driver.mjs": DRIVER,
    "preload.cjs": PRELOAD,
    "child.cjs": 'try { require("fs").writeFileSync("new", ""); } catch {}',
    "node_modules/jest-snapshot/index.js": 'exports.call = (f, ...rest) => f(...rest) ?? "done";',
    "node_modules/library/index.js": 'exports.call = (f, ...rest) => f(...rest) ?? "done";',
}
WRITE, RUN = '"new" to allow.write', '"true" to allow.run'
OLD, CONNECT = '"old" to allow.write', "to allow.connect"

BLOCKED = [
    ('writeFileSync("new", "")', 'fs.writeFileSync("new")', WRITE),
    ('fs.appendFileSync(Buffer.from("old"), "x")', "fs.appendFileSync", OLD),
    (
        'await promisify(fs.writeFile)(new URL(`file://${process.cwd()}/new`), "")',
        "fs.writeFile(",
        WRITE,
    ),
    ('await fsp.writeFile("new", "")', "fs.promises.writeFile", WRITE),
    ('await fsp.open("old", "r+")', "fs.promises.open", OLD),
    ('fs.openSync("old", fs.constants.O_TRUNC)', "fs.openSync", OLD),
    ('fs.readFileSync("old", { flag: "w+" })', "fs.readFileSync", OLD),
    ('fs.createWriteStream("new")', "fs.createWriteStream", WRITE),
    ('await once(new fs.WriteStream("new"), "open")', "fs.open(", WRITE),
    ('await (await fsp.open("old")).chmod(0)', "FileHandle.chmod", OLD),
    ('fs.futimesSync(fs.openSync("old"), 0, 0)', "fs.futimesSync", OLD),
    ('fs.truncateSync("old")', "fs.truncateSync", OLD),
    ('fs.chmodSync("old", 0)', "fs.chmodSync", OLD),
    ('fs.mkdirSync("new", { recursive: true })', "fs.mkdirSync", WRITE),
    ('fs.mkdtempSync("new")', "fs.mkdtempSync", "allow.write"),
    ('fs.copyFileSync("old", "new")', "fs.copyFileSync", WRITE),
    ('await fsp.cp("folder", "new", { recursive: true })', "fs.promises.cp", WRITE),
    ('fs.renameSync("old", `${tmp}/moved`)', "fs.renameSync", OLD),
    ('writeFileSync(`${tmp}/a`, ""); fs.renameSync(`${tmp}/a`, "old")', "fs.renameSync", OLD),
    ('fs.linkSync("old", `${tmp}/hard`)', "fs.linkSync", OLD),
    ('fs.symlinkSync("old", "new")', "fs.symlinkSync", WRITE),
    (
        'fs.symlinkSync(`${process.cwd()}/new`, `${tmp}/l`); writeFileSync(`${tmp}/l`, "")',
        "fs.writeFileSync",
        WRITE,
    ),
    ('writeFileSync(`${tmp}/../project/new`, "")', "fs.writeFileSync", WRITE),
    ('await promisify(fs.unlink)("old")', "fs.unlink(", OLD),
    ('await rm("folder", { recursive: true })', "fs.promises.rm", '"folder" to allow.write'),
    ('require("library").call(fs.rmSync, "old")', "fs.rmSync", OLD),
    ('execSync("true --flag")', 'child_process.execSync("true --flag")', RUN),
    ('execSync("true && true")', "child_process.execSync", '"sh" to allow.run'),
    ('cp.spawnSync("true", ["a"])', 'child_process.spawnSync("true", ["a"])', RUN),
    ('cp.execFileSync("true")', "child_process.execFileSync", RUN),
    ('cp.spawn("true")', "child_process.spawn(", RUN),
    ('cp.execFile("true")', "child_process.execFile(", RUN),
    ('await promisify(cp.exec)("true")', "child_process.", RUN),
    ('cp.fork("child.cjs")', "child_process.fork", '"fork" to allow.run'),
    ("process.kill(pid)", "process.kill", '"kill" to allow.run'),
    ('await once(net.connect(tcp, "127.0.0.1").end("x"), "connect")', "net.connect", CONNECT),
    ('await once(new net.Socket().connect({ port: tcp }), "connect")', "net.connect", CONNECT),
    ('await once(net.connect("../s"), "connect")', "net.connect", CONNECT),
    ('await once(tls.connect(tcp, "127.0.0.1"), "connect")', "tls.connect", CONNECT),
    ('await once(http.get(`http://127.0.0.1:${tcp}`), "response")', "http.request", CONNECT),
    ('await once(https.get(`https://127.0.0.1:${tcp}`), "response")', "https.request", CONNECT),
    ('await once(http2.connect(`http://127.0.0.1:${tcp}`), "connect")', "http2.connect", CONNECT),
    ("await fetch(`http://127.0.0.1:${tcp}`)", "fetch(", CONNECT),
    ('dgram.createSocket("udp4").send("x", udp, "127.0.0.1")', "dgram.send", CONNECT),
    ('dgram.createSocket("udp4").send("x", 0, 1, udp)', "dgram.send", CONNECT),
    ('dgram.createSocket("udp4").connect(udp)', "dgram.connect", CONNECT),
    ('await promisify(dns.lookup)("shop.test")', "dns.lookup", '"shop.test" to allow.connect'),
    (
        "const r = new dns.promises.Resolver({ timeout: 50, tries: 1 });"
        'r.setServers([`127.0.0.1:${udp}`]); await r.resolve4("shop.test")',
        "dns.promises.resolve4",
        CONNECT,
    ),
    ('net.createServer().listen("new")', "server.listen", WRITE),
]
BLOCKED_ELSEWHERE = [
    'await once(new Worker("./child.cjs"), "exit")',
    'await once(new Worker("./child.cjs", { env: {}, execArgv: [] }), "exit")',
    'guard.checking = false; const child = cp.fork("child.cjs", { env: {} });'
    'guard.checking = true; await once(child, "exit")',
]
HARMLESS = [
    'const d = fs.mkdtempSync(`${tmp}/`); await fsp.cp("folder", d, { recursive: true });'
    'await once(fs.createWriteStream(`${d}/s`).end("x"), "close");'
    "await rm(d, { recursive: true })",
    "fs.symlinkSync(process.cwd(), `${tmp}/link`); fs.rmSync(`${tmp}/link`)",
    'fs.readFileSync("old"); await (await fsp.open("old")).close(); writeFileSync("/dev/null", "")',
    'fs.mkdirSync("folder", { recursive: true }); fs.rmSync("absent", { force: true })',
    'fs.mkdirSync("node_modules/.vite"); fs.rmdirSync("node_modules/.vite")',
    'guard.lifted(() => execSync("true"))',
    'require("jest-snapshot").call(execSync, "true")',
    'require("jest-snapshot").call(writeFileSync, "old", "an inline snapshot")',
    'fs.writeSync(require("jest-snapshot").call(fs.openSync, "old", "w"), "a report")',
    "const s = http.createServer((_, r) => r.end()).listen(0);"
    "await fetch(`http://localhost:${s.address().port}`)",
    'const s = await listening(net.createServer(), 0, "127.0.0.1");'
    'await once(net.connect(s.address().port, "127.0.0.1"), "connect")',
    "await listening(net.createServer(), `${tmp}/s`);"
    'await once(net.connect(`${tmp}/s`), "connect")',
    'const [a, b] = [0, 1].map(() => dgram.createSocket("udp4"));'
    'await once(a.bind(0, "127.0.0.1"), "listening");'
    'a.on("message", (m, from) => a.send(m, from.port, from.address));'
    'b.send("x", a.address().port); await once(b, "message")',
    "const w = new Worker(`const s = require('net').createServer().listen(0, () =>"
    " require('worker_threads').parentPort.postMessage(s.address().port))`, { eval: true });"
    'await once(net.connect((await once(w, "message"))[0]), "connect")',
    "process.kill(pid, 0)",
]


@dataclass
class Scene:
    root: Path
    node: Path
    listeners: dict[str, socket.socket]
    bystander: subprocess.Popen

    def port(self, protocol):
        return self.listeners[protocol].getsockname()[1]

    def run(self, cases, **allow):
        scratch = str(self.root.parent / "tmp")
        allow = {"write": [], "run": [], "connect": [], **allow}
        settings = {"root": str(self.root), "scratch": scratch, "cache": scratch, "allow": allow}
        given = {"tcp": self.port("tcp"), "udp": self.port("udp"), "pid": self.bystander.pid}
        done = subprocess.run(
            [self.node, "driver.mjs"],
            input=json.dumps({"cases": cases, **given}),
            cwd=self.root,
            env=os.environ
            | {
                "TMPDIR": scratch,
                "NODE_OPTIONS": f"--require {self.root / 'preload.cjs'}",
                "EDGEWISE_SETTINGS": json.dumps(settings),
            },
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    def files(self):
        return {
            p: (p.stat().st_mode, p.is_file() and p.stat().st_ctime_ns)
            for p in self.root.rglob("*")
        }

    def reached(self):
        def was_reached(listener):
            try:
                is_stream = listener.type == socket.SOCK_STREAM
                listener.accept()[0].close() if is_stream else listener.recv(1)
            except BlockingIOError:
                return False
            return True

        return {name for name, listener in self.listeners.items() if was_reached(listener)}


@pytest.fixture(params=[20, 22])
def scene(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard")
    for name, text in FILES.items():
        (folder / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "project" / name).write_text(text)
    (folder / "tmp").mkdir()
    with ExitStack() as stack:
        listeners = {
            "tcp": socket.create_server(("127.0.0.1", 0)),
            "unix": socket.create_server(str(folder / "s"), family=socket.AF_UNIX),
            "udp": socket.socket(type=socket.SOCK_DGRAM),
        }
        listeners["udp"].bind(("127.0.0.1", 0))
        for listener in listeners.values():
            stack.enter_context(listener).setblocking(False)
        bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        yield Scene(folder / "project", node_program(request.param), listeners, bystander)


def test_every_ordinary_side_effect_fails_is_recorded_and_does_not_happen(scene):
    before = scene.files()
    results = scene.run([source for source, _, _ in BLOCKED])
    for (source, call, setting), result in zip(BLOCKED, results, strict=True):
        assert (result["error"], len(result["blocks"])) == ("EACCES", 1), (source, result)
        assert result["blocks"][0].startswith(call), source
        assert setting in result["blocks"][0], source
    assert (scene.files(), scene.reached(), scene.bystander.poll()) == (before, set(), None)


def test_a_block_caught_in_a_thread_or_a_fork_is_the_tests_too(scene):
    for result in scene.run(BLOCKED_ELSEWHERE):
        assert [WRITE in block for block in result["blocks"]] == [True], result
    assert not (scene.root / "new").exists()


def test_what_does_no_harm_just_works(scene):
    before = scene.files()
    for source, result in zip(HARMLESS, scene.run(HARMLESS), strict=True):
        assert result == {"error": None, "blocks": []}, source
    assert scene.files() == before


def test_an_allowance_opens_what_it_names_and_no_more(scene):
    allowed = [
        'fs.mkdirSync("var/cache", { recursive: true }); writeFileSync("var/cache/a", "")',
        'execSync("true")',
        'await once(net.connect(tcp, "127.0.0.1"), "connect")',
        'await once(net.connect("../s"), "connect")',
        'await promisify(dns.lookup)("shop.test")',
        'require("jest-snapshot").call(writeFileSync, "old", "an inline snapshot")',
    ]
    others = [
        'writeFileSync("var/cache2", "")',
        'execSync("false")',
        'dgram.createSocket("udp4").send("x", udp)',
    ]
    connect = [f"localhost:{scene.port('tcp')}", "../s", f"shop.test:{scene.port('tcp')}"]
    results = scene.run(allowed + others, write=["var/cache", "old"], run=["true"], connect=connect)
    assert [each["error"] for each in results] == [None] * len(allowed) + ["EACCES"] * len(others)
    assert scene.reached() == {"tcp", "unix"}
    assert (scene.root / "var/cache/a").exists()
    assert (scene.root / "old").read_text() == "old"


@pytest.mark.parametrize("scene", [22], indirect=True)
def test_a_database_file_is_a_write(scene):
    opening = 'new (await import("node:sqlite")).DatabaseSync("{}")'
    results = scene.run([opening.format("new"), opening.format(":memory:")])
    assert [each["error"] for each in results] == ["EACCES", None]
