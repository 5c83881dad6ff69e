"""How the test's module can refer to a class, a function or a constant."""

import builtins
import keyword
import sys
from collections.abc import Container
from types import ModuleType
from typing import Any


class NoSource(Exception):
    """No source text rebuilds the input. The message says why."""


class Names:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        # A class body mangles names that start with two underscores.
        usable = {
            name: value
            for name, value in namespace.items()
            if is_name(name) and not name.startswith("__")
        }
        self._known = {id(value): name for name, value in reversed(usable.items())}
        self._modules = {n: value for n, value in usable.items() if type(value) is ModuleType}
        self._imports: dict[str, str] = {}

    def imports(self) -> tuple[str, ...]:
        return tuple(sorted(self._imports.values()))

    def known(self, value: object) -> str | None:
        """The module's own name for this very object."""
        return self._known.get(id(value))

    def fresh(self, name: str, taken: Container[str] = ()) -> str:
        """A name like this one that hides nothing."""
        scopes = (self.namespace, self._imports, vars(builtins), taken)
        candidate, number = name, 1
        while any(candidate in scope for scope in scopes):
            number += 1
            candidate = f"{name}_{number}"
        return candidate

    def spell(self, value: Any) -> str:
        """An expression for a class or function, importing it if the module cannot reach it."""
        name = getattr(value, "__name__", "")
        if vars(builtins).get(name) is value and self.namespace.get(name, value) is value:
            return name
        if known := self.known(value):
            return known
        owner = getattr(value, "__self__", getattr(value, "__objclass__", None))
        if isinstance(owner, type):
            return f"{self.spell(owner)}.{name}"
        path = getattr(value, "__qualname__", name)
        outermost, dot, rest = path.partition(".")
        homes = _homes(value, path)
        if homes and dot:
            return f"{self.spell(getattr(homes[0], outermost))}.{rest}"
        for alias, module in self._modules.items():
            if module in homes:
                return f"{alias}.{name}"
        if not homes or homes[0].__name__ in ("__main__", self.namespace.get("__name__")):
            raise NoSource(
                f"`{path or type(value).__name__}` has no name that the test can import."
            )
        return self._import(value, name, homes[0])

    def _import(self, value: object, name: str, home: ModuleType) -> str:
        module = home.__name__
        alias = self.fresh(name.lstrip("_") if name.startswith("__") else name)
        if alias != name and is_name(module) and self.fresh(module) == module:
            self._imports[module] = f"import {module}"
            self._modules[module] = home
            return f"{module}.{name}"
        renaming = "" if alias == name else f" as {alias}"
        self._imports[alias] = f"from {module} import {name}{renaming}"
        self._known[id(value)] = alias
        return alias


def is_name(text: object) -> bool:
    return isinstance(text, str) and text.isidentifier() and not keyword.iskeyword(text)


def _homes(value: object, path: str) -> list[ModuleType]:
    """The loaded modules that offer the value under this path, the most public first."""
    parts = str(getattr(value, "__module__", "")).split(".")
    packages = [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
    homes = []
    for name in (parts[0].lstrip("_"), *packages):
        found: object = sys.modules.get(name)
        for attribute in path.split("."):
            found = getattr(found, attribute, None)
        if found is value and all(map(is_name, name.split("."))):
            homes.append(sys.modules[name])
    return homes
