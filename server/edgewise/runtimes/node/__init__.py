"""JavaScript and TypeScript: fast-check under the project's own test runner."""
