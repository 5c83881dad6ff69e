// Logs the first use of each property. After that a probe costs no call and no branch.

const { openSync, writeSync } = require("node:fs");

const log = openSync(process.env.CONTEST_METER_LOG, "a");
const firstUse = new Proxy(
  {},
  {
    get(_, name, meter) {
      if (!/^(edge|entry)_/.test(String(name))) return;
      Object.defineProperty(meter, name, { value: 0 });
      writeSync(log, `${name} ${Date.now() / 1000}\n`);
    },
  },
);

module.exports = Object.create(firstUse);
