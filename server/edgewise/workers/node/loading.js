"use strict";
// Edgewise's own modules, and its parser, load as Node alone would load them. The project's
// loaders would make that slow, or compile them with the project's settings.

/** @type {any} */
const Module = require("node:module");
const { dirname } = require("node:path");

/** @param {string} parser */
function loadOwnModulesPlainly(parser) {
  const own = [__dirname, dirname(parser)];
  const present = () => ({
    _load: Module._load,
    _resolveFilename: Module._resolveFilename,
    script: Module._extensions[".js"],
  });
  /** @param {ReturnType<typeof present>} loader */
  const use = ({ script, ...rest }) => {
    Object.assign(Module, rest);
    Module._extensions[".js"] = script;
  };
  const plain = present();
  Module.prototype.require = new Proxy(Module.prototype.require, {
    apply(require, module, args) {
      const isOwn = own.some((folder) => module?.filename?.startsWith(folder));
      if (!isOwn) return Reflect.apply(require, module, args);
      const theirs = present();
      use(plain);
      try {
        return Reflect.apply(require, module, args);
      } finally {
        use(theirs);
      }
    },
  });
}

module.exports = { loadOwnModulesPlainly };
