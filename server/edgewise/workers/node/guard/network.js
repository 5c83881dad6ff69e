// Keeps the test's connections and name look-ups to what it started itself.
"use strict";

const dgram = require("node:dgram");
const dns = require("node:dns");
const net = require("node:net");
const { hostname } = require("node:os");
const { callers } = require("../callers.js");
const { showCall } = require("./gate.js");
const { FRAMES, intercept, isRunnersCall, settle } = require("./interception.js");
const { fromRoot, targetOf } = require("./paths.js");

const { apply } = Reflect;
const LOCAL = "localhost";
const LOCAL_HOST = /^(|(.+\.)?localhost|(::ffff:)?127(\.\d+){3}|0\.0\.0\.0|[0:]*:[0:]*1?)$/;
/** Node's clients all connect through `net`. The first of these on the stack is the one in use. */
const CLIENTS = /** @type {const} */ ([
  [/undici/, "fetch"],
  [/^node:internal\/http2/, "http2.connect"],
  [/^node:https$/, "https.request"],
  [/^node:_http_/, "http.request"],
  [/^node:(_tls_wrap|internal\/tls)/, "tls.connect"],
]);

class NetworkRules {
  #gate;
  #files;
  #everything;
  /** Hosts that are allowed on every port, and the paths of sockets. */
  #hosts = new Set();
  /** @type {Map<string, Set<number>>} */
  #ports = new Map();

  /**
   * @param {import("./gate.js").Gate} gate
   * @param {string} root
   * @param {import("./files.js").FileRules} files
   * @param {string[]} allowed
   */
  constructor(gate, root, files, allowed) {
    this.#gate = gate;
    this.#files = files;
    this.#everything = allowed.includes("*");
    for (const entry of allowed) {
      const [, host, port] = (!net.isIP(entry) && /^(.+):(\d+)$/.exec(entry)) || [];
      if (port) this.#allowPort(hostKey(host), Number(port));
      else this.#hosts.add(hostKey(entry)).add(entry).add(fromRoot(root, entry));
    }
  }

  install() {
    this.#guardStreams();
    this.#guardDatagrams();
    this.#guardLookUps(dns, "dns", "callback");
    this.#guardLookUps(dns.Resolver.prototype, "dns", "callback");
    this.#guardLookUps(dns.promises, "dns.promises", "promise");
    this.#guardLookUps(dns.promises.Resolver.prototype, "dns.promises", "promise");
  }

  #guardStreams() {
    intercept(this.#gate, net.Socket.prototype, "connect", (real, socket, args) => {
      const { path, host, port } = destination(Array.isArray(args[0]) ? args[0] : args);
      const error = path ? this.#reachPath(path) : this.#reach("tcp", host, port);
      if (!error) return apply(real, socket, args);
      // The socket fails as it does for an unknown host, which every client is ready for.
      const lookup = (/** @type {unknown[]} */ ...given) => settle("callback", given, error);
      return apply(real, socket, [{ host: "blocked.invalid", port: 1, lookup }]);
    });
    intercept(this.#gate, net.Server.prototype, "listen", (real, server, args) => {
      const { path } = destination(args);
      const verdict = isFile(path) && this.#files.judge("server.listen", [["create", path]]);
      if (typeof verdict === "object" && verdict) throw verdict;
      server.prependOnceListener("listening", () => this.#own("tcp", server.address()));
      const result = apply(real, server, args);
      // Without a host name, it has its port at once, and clients do not wait for the event.
      this.#own("tcp", server.address());
      return result;
    });
  }

  #guardDatagrams() {
    // Sending binds too, so replies get through.
    intercept(this.#gate, dgram.Socket.prototype, "bind", (real, socket, args) => {
      socket.prependOnceListener("listening", () => this.#own("udp", socket.address()));
      return apply(real, socket, args);
    });
    for (const name of ["connect", "send"]) {
      intercept(this.#gate, dgram.Socket.prototype, name, (real, socket, args) => {
        const rest = args.filter((each) => typeof each !== "function");
        // `send` takes a message, perhaps an offset and a length, and then what `connect` takes.
        const hasRange = rest.length > 3 || typeof rest[2] === "number";
        const [port, host] = name === "connect" ? rest : rest.slice(hasRange ? 3 : 1);
        const error = this.#reach("udp", host, port, `dgram.${name}`);
        return error ? settle("callback", args, error) : apply(real, socket, args);
      });
    }
  }

  /**
   * @param {object} owner
   * @param {string} ownerName
   * @param {"callback" | "promise"} style
   */
  #guardLookUps(owner, ownerName, style) {
    const names = Object.getOwnPropertyNames(owner);
    for (const name of names.filter((each) => /^(lookup|resolve|reverse)/.test(each))) {
      intercept(this.#gate, owner, name, (real, self, args) => {
        const [given] = args;
        if (this.#everything || typeof given !== "string") return apply(real, self, args);
        const host = hostKey(given);
        if (this.#hosts.has(host) || this.#ports.has(host)) {
          return this.#learnAddresses(host, real, self, args, style);
        }
        const staysHere = name === "lookup" && (host === LOCAL || net.isIP(given));
        if (staysHere) return apply(real, self, args);
        const call = showCall(`${ownerName}.${name}`, given);
        return settle(style, args, this.#gate.refuse(call, "look up a host", "connect", given));
      });
    }
  }

  /**
   * Extends the allowances for a name to the addresses that it resolves to.
   * @param {string} host
   * @param {Function} real
   * @param {unknown} self
   * @param {any[]} args
   * @param {"callback" | "promise"} style
   */
  #learnAddresses(host, real, self, args, style) {
    const learn = (/** @type {any} */ found) => {
      for (const address of [found].flat().map((each) => each?.address ?? each)) {
        if (!net.isIP(address)) continue;
        if (this.#hosts.has(host)) this.#hosts.add(hostKey(address));
        for (const port of this.#ports.get(host) ?? []) this.#allowPort(hostKey(address), port);
      }
      return found;
    };
    if (style === "promise") return apply(real, self, args).then(learn);
    const relay = (/** @type {unknown[]} */ ...results) => {
      learn(results[1]);
      args.at(-1)(...results);
    };
    return apply(real, self, [...args.slice(0, -1), relay]);
  }

  /**
   * @param {string} host
   * @param {number} port
   */
  #allowPort(host, port) {
    this.#ports.set(host, (this.#ports.get(host) ?? new Set()).add(port));
  }

  /**
   * A runner's global set-up starts its servers in another process than the test's.
   * @param {"tcp" | "udp"} protocol
   * @param {net.AddressInfo | string | null} address
   */
  #own(protocol, address) {
    if (typeof address === "string") this.#gate.announce(socketKey(address));
    else if (address)
      this.#gate.announce(`${protocol}-${hostKey(address.address)}-${address.port}`);
  }

  /**
   * @param {"tcp" | "udp"} protocol
   * @param {unknown} host
   * @param {unknown} port
   * @param {string} [call]
   */
  #reach(protocol, host, port, call) {
    // Without a port the socket is already connected, or Node rejects the call.
    if (this.#everything || port === undefined) return null;
    const given = typeof host === "string" && host ? host : LOCAL;
    const key = hostKey(given);
    if (this.#hosts.has(key) || this.#ports.get(key)?.has(Number(port))) return null;
    if (this.#gate.knows(`${protocol}-${key}-${Number(port)}`)) return null;
    return this.#refuse(call, net.isIPv6(given) ? `[${given}]:${port}` : `${given}:${port}`);
  }

  /** @param {string} path */
  #reachPath(path) {
    const key = socketKey(path);
    if (this.#everything || this.#hosts.has(key) || this.#gate.knows(key)) return null;
    return this.#files.isOwn(key) || isRunnersCall() ? null : this.#refuse(undefined, key);
  }

  /**
   * @param {string | undefined} call
   * @param {string} entry
   */
  #refuse(call, entry) {
    const stack = callers(FRAMES);
    const client = CLIENTS.find(([module]) => stack.some((file) => module.test(file)));
    const shown = showCall(call ?? client?.[1] ?? "net.connect", entry);
    return this.#gate.refuse(
      shown,
      "reach something that the test did not start",
      "connect",
      entry,
    );
  }
}

/**
 * What the arguments of `connect` or `listen` name.
 * @param {any[]} args
 * @returns {{path?: string, host?: unknown, port?: unknown}}
 */
function destination([first, second]) {
  if (typeof first === "object" && first !== null) return first;
  return typeof first === "string" && !(Number(first) >= 0)
    ? { path: first }
    : { port: first, host: second };
}

/** Abstract sockets and Windows's pipes are not files. */
function isFile(/** @type {unknown} */ path) {
  return typeof path === "string" && !path.startsWith("\0") && !path.startsWith("\\\\");
}

/** @param {string} path */
function socketKey(path) {
  return isFile(path) ? targetOf(path) : `${path}`.replaceAll("\0", "@");
}

/**
 * One spelling for each host. Clients try `localhost` as both IPv6 and IPv4, in turn.
 * @param {string} name
 */
function hostKey(name) {
  const key = name.toLowerCase().replace(/^\[|\]$|\.$/g, "");
  return LOCAL_HOST.test(key) || key === hostname().toLowerCase() ? LOCAL : key;
}

module.exports = { NetworkRules };
