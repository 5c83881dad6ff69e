"use strict";
// JSON lines to and from the core, without the event loop.

const { MessageChannel, Worker, receiveMessageOnPort } = require("node:worker_threads");

const { parse, stringify } = JSON;
// JSON.stringify escapes only lone surrogates, and the core's parser refuses those.
const LONE_SURROGATE = /\\\\|\\ud[89a-f]/g;

class Channel {
  /**
   * @param {import("./types").Address} address
   * @param {SharedArrayBuffer} [slate] Where the running input is published.
   */
  constructor(address, slate) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.signal = new Int32Array(new SharedArrayBuffer(4));
    this.thread = new Worker(require.resolve("./bridge.js"), {
      workerData: { address, port: port2, signal: this.signal, slate },
      transferList: [port2],
      env: {},
      execArgv: [],
    });
    this.release();
  }

  /** The first message opens the socket. @param {import("./types").Message} message */
  send(message) {
    this.thread.ref();
    const line = stringify(message);
    this.port.postMessage(line.replace(LONE_SURROGATE, (m) => (m.length > 2 ? `\\${m}` : m)));
  }

  /** @returns {import("./types").Message | null} Null once the core has gone. */
  receive() {
    for (;;) {
      const seen = Atomics.load(this.signal, 0);
      const received = receiveMessageOnPort(this.port);
      if (received) return received.message === null ? null : parse(received.message);
      Atomics.wait(this.signal, 0, seen);
    }
  }

  /** Lets the process end although the socket is open. */
  release() {
    this.thread.unref();
  }
}

module.exports = { Channel };
