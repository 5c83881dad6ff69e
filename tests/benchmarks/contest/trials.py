"""Runs trials, has their counterexamples confirmed, and keeps each one as it ends."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from contest import campaigns, meter, peers, setups
from edgewise.digests import digest

FLOOR_SECONDS = 0.01
EDGEWISE = "edgewise"


@dataclass(frozen=True)
class Trial:
    key: str
    subject: str
    tool: str
    seed: int
    found: bool
    """Within the budget, and confirmed."""
    seconds: float
    """To the bug, but at least the floor. The budget for a miss."""
    startup: float
    executions: int | None
    arguments: str | None
    origin: str | None
    note: str
    reached: list[str] | None


@dataclass
class Trials:
    """A tool is a peer's name, `edgewise`, or `edgewise:POLICY`."""

    cache: Path
    budget: float
    commit: str
    allowance: float

    def __post_init__(self):
        self._file = self.cache / "trials.jsonl"
        self.cache.mkdir(parents=True, exist_ok=True)
        self._file.touch()
        stored = (Trial(**json.loads(line)) for line in self._file.read_text().splitlines())
        self._stored = {trial.key: trial for trial in stored}

    def _key(self, subject, tool, seed):
        build = setups.RELEASES.get(tool) or [self.commit, str(self.allowance)]
        return digest(subject.digest, tool, *build, str(seed), str(self.budget))

    def stored(self, subject, tool, seed):
        return self._stored.get(self._key(subject, tool, seed))

    def run(self, subject, tool, seed):
        """The stored trial, or else a new one."""
        if trial := self.stored(subject, tool, seed):
            return trial
        trial = self._measure(subject, tool, seed)
        self._stored[trial.key] = trial
        with self._file.open("a") as file:
            file.write(json.dumps(asdict(trial)) + "\n")
        return trial

    def _measure(self, subject, tool, seed):
        with subject.project(self.cache) as project:
            if tool in setups.RELEASES:
                outcome = peers.search(tool, project, seed, self.budget)
            else:
                policy = tool.partition(":")[2] or "combined"
                outcome = campaigns.search(
                    self.commit, policy, project, seed, self.budget, self.allowance
                )
            until = outcome.started + self.budget
            reached = meter.reached(project.folder, until) if subject.metered else None
        failed = outcome.arguments is not None and outcome.seconds <= self.budget
        doubt = self._doubt(subject, outcome) if failed else ""
        found = failed and not doubt
        return Trial(
            key=self._key(subject, tool, seed),
            subject=subject.name,
            tool=tool,
            seed=seed,
            found=found,
            seconds=max(outcome.seconds, FLOOR_SECONDS) if found else self.budget,
            startup=outcome.startup,
            executions=outcome.executions,
            arguments=outcome.arguments,
            origin=outcome.origin,
            note=doubt or outcome.note,
            reached=reached,
        )

    def _doubt(self, subject, outcome):
        """Why a counterexample does not count, judged in a fresh process without any tool."""

        def status(of):
            with of.project(self.cache) as project:
                return peers.run_example(project, outcome.arguments, outcome.imports)["status"]

        if (repeated := status(subject)) != "fails":
            return f"unconfirmed: {repeated}"
        if subject.mutation and status(subject.unmutated) == "fails":
            return "unconfirmed: it fails without the mutation too"
        return ""
