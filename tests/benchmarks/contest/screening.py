"""Finds a library's survivors: mutants that the framework does not kill within the budget."""

import json
import random
from dataclasses import asdict

from contest import peers, setups, syntax
from contest.subjects import Subject
from contest.syntax.mutation import Mutation

SEED = 0
"""No contest uses it, so the framework has a new chance there."""


def _screened(library):
    file = library.folder / "survivors.json"
    return json.loads(file.read_text()) if file.exists() else {"seconds": 0, "mutations": []}


def survivors(library):
    return [Subject(library, Mutation(**each)) for each in _screened(library)["mutations"]]


def is_screened(library, budget):
    """Survivors of a shorter budget are too easy."""
    return _screened(library)["seconds"] >= budget


def candidates(library, trials):
    """The mutations of the functions that the framework enters, in a fixed random order."""
    trial = trials.run(Subject(library, metered=True), setups.PEERS[library.language][0], SEED)
    if trial.arguments:
        raise SystemExit(f"The property of {library.name} does not hold for {trial.arguments}")
    packages, entered = Subject(library).packages(trials.cache), set(trial.reached)
    mutations = syntax.LANGUAGES[library.language].mutations
    found = [
        mutation
        for file in library.files
        for entry, mutation in mutations(file, (packages / file).read_bytes(), trials.cache)
        if entry in entered
    ]
    random.Random(library.name).shuffle(found)
    return found


def screen(library, trials, wanted):
    kept, tried = [], 0
    for mutation in candidates(library, trials):
        if len(kept) == wanted:
            break
        tried += 1
        survives = _survives(Subject(library, mutation), trials)
        print(library.name, mutation, "survives" if survives else "is killed", flush=True)
        if survives:
            kept.append(asdict(mutation))
    screened = {"seconds": trials.budget, "tried": tried, "mutations": kept}
    (library.folder / "survivors.json").write_text(json.dumps(screened, indent=2) + "\n")


def _survives(mutant, trials):
    """A mutant that cannot be imported, hangs or crashes is killed too."""
    try:
        trial = trials.run(mutant, setups.PEERS[mutant.case.language][0], SEED)
    except peers.PeerFailed:
        return False
    return not (trial.arguments or trial.note)
