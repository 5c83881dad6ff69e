"""Which test runner a file belongs to, and the command that runs some of its tests."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from edgewise.errors import UserError
from edgewise.project import Project, Runner
from edgewise.runtimes.node.files import read_json

_IMPORTS: dict[Runner, str] = {
    "vitest": "vitest|@fast-check/vitest",
    "jest": "@jest/globals|@fast-check/jest",
    "mocha": "mocha",
    "node": "node:test",
}
_CONFIGURATIONS: dict[Runner, tuple[str, ...]] = {
    "vitest": ("vitest.config.*", "vite.config.*", "vitest.workspace.*"),
    "jest": ("jest.config.*",),
    "mocha": (".mocharc*",),
    "node": (),
}
_NODE_OPTIONS = "import|require|r|loader|experimental-loader|conditions|env-file"
_WITH_VALUE: dict[Runner, str] = {
    "vitest": "config|c|root|r|environment|mode|pool|workspace",
    "jest": "config|c|rootDir|env|preset|setupFiles|setupFilesAfterEnv",
    "mocha": f"config|file|ui|u|node-option|n|{_NODE_OPTIONS}",
    "node": _NODE_OPTIONS,
}
"""The options of a `test` script that decide how a file runs, rather than which files do."""
_SWITCHES = re.compile(r"--(globals|dom|expose-gc|experimental-(?!test-coverage)[\w-]+)")
_TYPESCRIPT = re.compile(r"\.([cm]?ts|[jt]sx)$")
_COMPILED = re.compile(r"(\./)?(dist|build|out|lib)\b")
_SPECIAL_KIND = re.compile("e2e|integration|browser|types?\\b|bench|perf|smoke|storybook")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*", re.DOTALL)


@dataclass(frozen=True)
class Plan:
    """How the project itself runs one test file."""

    runner: Runner
    file: Path
    folder: Path
    """Where the runner is started. In a monorepo it may lie above the project's root."""
    workspace: Path
    """The folder that holds the code under test: the root, or the top of its monorepo."""
    program: tuple[str, ...]
    """What follows `node`, up to the runner's own arguments."""
    arguments: tuple[str, ...]
    environment: dict[str, str]

    def command(self, node: Path, patterns: Sequence[str], cache: Path) -> list[str]:
        """Runs the tests that match any pattern, in one process, with nothing written."""
        file, pattern = str(self.file), "|".join(patterns)
        own = {
            "vitest": [
                *("run", file, f"--testNamePattern={pattern}", "--no-file-parallelism"),
                *("--no-cache", "--coverage.enabled=false", "--reporter=verbose", "--retry=0"),
                *("--disableConsoleIntercept", "--allowOnly", "--no-color", "--bail=0"),
            ],
            "jest": [
                *("--runTestsByPath", file, f"--testNamePattern={pattern}", "--runInBand", "--ci"),
                *("--coverage=false", "--watchman=false", "--verbose", "--reporters=default"),
                *("--forceExit", f"--cacheDirectory={cache / 'jest'}"),
            ],
            "mocha": [
                *(file, f"--grep={pattern}", "--no-parallel", "--reporter=spec", "--exit"),
                *("--no-bail", "--no-forbid-only", "--no-watch"),
            ],
            "node": [*(f"--test-name-pattern={p}" for p in patterns), "--test-reporter=spec", file],
        }[self.runner]
        if self.runner == "node":
            return [str(node), *self.program, *self.arguments, *own]
        return [str(node), *self.program, *own, *self.arguments]


def plan_run(project: Project, file: Path, text: str) -> Plan:
    """Raises UserError, which says what to install, if no runner can run the file."""
    folders = list(_workspace_folders(project.root))
    runner = project.runner or _imported_runner(text) or _declared_runner(folders)
    folder = next((each for each in folders if _configures(each, runner)), project.root)
    commands = _test_commands(folder, file.relative_to(folder).as_posix())
    words = next((each for each in commands if _runner_of(each) == runner), [])
    kept = list(_kept_options(words, runner))
    arguments = (*kept, *project.runner_arguments)
    environment = dict(word.split("=", 1) for word in words if _ASSIGNMENT.fullmatch(word))
    program: tuple[str, ...] = ()
    if runner == "jest":
        program = tuple(each for each in kept if each.startswith(("--experimental", "--expose")))
        arguments = tuple(each for each in arguments if each not in program)
    if runner == "vitest":
        arguments += _without_module_cache(_package(folder, file, runner))
    if "ts-mocha" in words:
        arguments += ("--require=ts-node/register/transpile-only",)
    has_loader = any(re.match(f"--?({_NODE_OPTIONS})=", each) for each in arguments)
    needs_loader = runner == "node" or (runner == "mocha" and not _configures(folder, runner))
    runs_sources = words and not any(map(_COMPILED.match, words))
    lacks_loader = needs_loader and _TYPESCRIPT.search(file.name) and not runs_sources
    wants_tsx = "tsx" in words or lacks_loader
    if wants_tsx and not has_loader and (tsx := find_package(file.parent, "tsx")):
        program = (f"--import={(tsx / 'dist' / 'loader.mjs').as_uri()}",)
    if runner != "node":
        program += (str(_entry_point(folder, file, runner)),)
    return Plan(runner, file, folder, folders[-1], program, arguments, environment)


def find_package(folder: Path, name: str) -> Path | None:
    """Where Node finds a package from that folder."""
    places = (each / "node_modules" / name for each in (folder, *folder.parents))
    return next((each for each in places if (each / "package.json").is_file()), None)


def _package(folder: Path, file: Path, runner: Runner) -> Path:
    package = find_package(folder, runner) or find_package(file.parent, runner)
    if package is None:
        raise UserError(
            f"{runner} is not installed in {folder}. Install the project's packages, "
            f"or add it with `npm install --save-dev {runner}`."
        )
    return package


def _without_module_cache(vitest: Path) -> tuple[str, ...]:
    """It lies in the project, and rewritten code must not get into it."""
    version = [int(each) for each in re.findall(r"\d+", _manifest(vitest)["version"])[:3]]
    if version >= [5]:
        return ("--fsModuleCache=false",)
    return ("--experimental.fsModuleCache=false",) if version >= [4, 0, 11] else ()


def _entry_point(folder: Path, file: Path, runner: Runner) -> Path:
    package = _package(folder, file, runner)
    programs = _manifest(package)["bin"]
    return package / str(programs if isinstance(programs, str) else programs[runner])


def _workspace_folders(root: Path) -> Iterator[Path]:
    """The root, then the folders above it that hold packages of the same repository."""
    yield root
    for below, folder in zip((root, *root.parents), root.parents, strict=False):
        if (below / ".git").exists():
            return
        if "workspaces" in _manifest(folder) or (folder / "pnpm-workspace.yaml").exists():
            yield folder


def _imported_runner(text: str) -> Runner | None:
    for runner, modules in _IMPORTS.items():
        if re.search(rf"""(from|import|require\()\s*["']({modules})["']""", text):
            return runner
    return None


def _declared_runner(folders: list[Path]) -> Runner:
    runners: tuple[Runner, ...] = get_args(Runner)
    for folder in folders:
        manifest = _manifest(folder)
        declared = {*manifest.get("devDependencies", ()), *manifest.get("dependencies", ())}
        signs = [
            *map(_runner_of, _test_commands(folder)),
            *(runner for runner in runners[:-1] if runner in declared),
            *(runner for runner in runners if _configures(folder, runner)),
        ]
        if found := next(filter(None, signs), None):
            return found
    return next((runner for runner in runners[:-1] if find_package(folders[0], runner)), "node")


def _configures(folder: Path, runner: Runner) -> bool:
    files = (file for pattern in _CONFIGURATIONS[runner] for file in folder.glob(pattern))
    return any(files) or (runner in ("jest", "mocha") and runner in _manifest(folder))


def _test_commands(folder: Path, path: str = "") -> Iterator[list[str]]:
    """The words of each command in the scripts that run tests, the likeliest for `path` first."""

    def unlikeliness(name: str) -> tuple[bool, bool, bool, str]:
        kinds = set(re.findall(r"\w+", name)) - {"test", "tests", "spec"}
        is_named = bool(kinds & set(re.findall(r"\w+", path)))
        return not is_named, name != "test", bool(_SPECIAL_KIND.search(name)), name

    scripts = _manifest(folder).get("scripts") or {}
    names = (name for name in scripts if re.search("test|spec|unit", name))
    for name in sorted(names, key=unlikeliness):
        for command in re.split(r"&&|\|\||;", str(scripts[name])):
            try:
                yield shlex.split(command)
            except ValueError:
                continue


def _runner_of(words: list[str]) -> Runner | None:
    names = {re.sub("^(_|ts-)", "", Path(word).stem) for word in words if not word.startswith("-")}
    runners: tuple[Runner, ...] = get_args(Runner)
    return "node" if "--test" in words else next((r for r in runners[:-1] if r in names), None)


def _kept_options(words: list[str], runner: Runner) -> Iterator[str]:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, _, value = word.partition("=")
        if re.fullmatch(f"--?({_WITH_VALUE[runner]})", name):
            long = "--require" if name == "-r" and runner != "vitest" else name
            yield f"{long}={value or following}"
        elif _SWITCHES.fullmatch(word):
            yield word


def _manifest(folder: Path) -> dict[str, Any]:
    return read_json(folder / "package.json")
