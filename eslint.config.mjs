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
  { files: ["server/**/*.js"], languageOptions: { sourceType: "commonjs" } },
);
