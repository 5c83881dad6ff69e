import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

export default defineConfig(
  // The extension has a stricter configuration of its own.
  { ignores: [".tools", ".venv", "**/dist", "editor-client/vscode"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.{ts,tsx}"], extends: [tseslint.configs.recommended] },
  // Messages are validated by the core, and fast-check's private parts have no types.
  { files: ["server/**/*.d.ts"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  { files: ["server/**/*.js"], languageOptions: { sourceType: "commonjs" } },
);
