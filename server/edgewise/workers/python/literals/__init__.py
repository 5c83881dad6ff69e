"""Arguments as source text: for people to read, and exact enough to pin into a test."""

from dataclasses import dataclass, field
from typing import Any

from edgewise.workers.python.literals.display import show
from edgewise.workers.python.literals.names import Names, NoSource
from edgewise.workers.python.literals.objects import WAYS, Calls, ExactWriter
from edgewise.workers.python.literals.sameness import same

__all__ = ["Calls", "NoSource", "Source", "same", "show", "to_source"]


@dataclass(frozen=True)
class Source:
    text: str
    """What goes between the brackets of `@example(...)`."""
    imports: tuple[str, ...]
    namespace: dict[str, Any] = field(repr=False, compare=False)

    def rebuild(self) -> dict[str, Any]:
        """Evaluate the text afresh, leaving the test's module as it is."""
        scope = dict(self.namespace)
        exec("\n".join(self.imports), scope)
        arguments: dict[str, Any] = eval(f"(lambda **arguments: arguments)({self.text})", scope)
        return arguments


def to_source(
    arguments: dict[str, Any], namespace: dict[str, Any], calls: Calls | None = None
) -> Source:
    """Source that has been evaluated in the test's `namespace` and rebuilt the arguments."""
    refusals = []
    for first in range(len(WAYS)):
        names = Names(namespace)
        writer = ExactWriter(names, calls or {}, WAYS[first:] + WAYS[:first])
        try:
            source = Source(writer.arguments(arguments), names.imports(), namespace)
            _verify(source, arguments)
        except NoSource as refusal:
            refusals.append(refusal)
        except RecursionError:
            refusals.append(NoSource("The input is nested too deeply to write as source."))
        except Exception as error:  # The input's classes decide what looking at it does.
            refusals.append(NoSource(f"Looking into the input raised {type(error).__name__}."))
        else:
            return source
        if not writer.had_choice:
            break
    raise refusals[0]


def _verify(source: Source, arguments: dict[str, Any]) -> None:
    try:
        rebuilt = same(arguments, source.rebuild())
    except (Exception, SystemExit) as error:
        raise NoSource(f"Evaluating `{source.text:.200}` raised {type(error).__name__}.") from error
    if not rebuilt:
        raise NoSource(f"Evaluating `{source.text:.200}` does not rebuild the same input.")
