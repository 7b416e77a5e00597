"""Puts the tests lifted from `main` to the sampler, for as long as they stay true to it."""

from collections import Counter

from redouble.bridge.errors import IllegalError
from redouble.conditions.folding import Folder
from redouble.conditions.logic import TRUE, all_of, is_always
from redouble.formats.text import warn
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.conflicts import find_clash
from redouble.generator.plan.planner import make_plan
from redouble.generator.run import DEFAULT_EFFORT
from redouble.languages.tcl.interpreter import Interpreter
from redouble.languages.tcl.lifting.lifted import Lifted, lift
from redouble.languages.tcl.sampling import Sampled, predeal_of
from redouble.languages.tcl.smartstack import SmartStack, Stacking

_MAIN = "::redouble::main"
# A variable that has changed this often is no longer taken for a constant.
_CHANGES_BORNE = 20
_LONGEST_QUOTE = 90


class Survivors:
    """Draws only the deals that get past the tests lifted from `main`."""

    def __init__(self, tcl: Interpreter) -> None:
        self._tcl = tcl
        self._changes = Counter[str]()
        self._has_warned = False

    def note_change(self, name: str) -> None:
        self._changes[name] += 1

    def deals(
        self, smart: SmartStack | None, seed: int, threads: int, *, counts_tries: bool
    ) -> Sampled | None:
        """None if nothing can be lifted."""
        changing = [name for name, count in self._changes.items() if count >= _CHANGES_BORNE]
        lifted = lift(self._tcl, changing)
        if is_always(Folder().fold(lifted.condition), True):
            self._tcl.call("::redouble::watch", [_MAIN], [])
            return None
        self._tcl.call("::redouble::watch", [_MAIN, *lifted.variables], list(lifted.lookups))
        given, passes = smart.stacking if smart else Stacking(TRUE, None)
        stacked = self._tcl.deck.stacked
        try:
            condition = all_of([given, lifted.condition])
            deals = Sampled(condition, stacked, seed, threads, self._warn_once, passes)
        except ImpossibleError:
            raise self._impossible(lifted, smart) from None
        if counts_tries:
            plan = make_plan(given, predeal_of(stacked), 10**6)
            deals.tried_among = plan.size * plan.match_rate
        return deals

    def _warn_once(self, tries: int) -> None:
        if tries > DEFAULT_EFFORT and not self._has_warned:
            self._has_warned = True
            warn(f"no deal has passed main's tests in {tries:,} tries. Still looking; Ctrl-C stops")

    def _impossible(self, lifted: Lifted, smart: SmartStack | None) -> IllegalError:
        reasons = {test.condition: _quoted(test.statement) for test in lifted.tests}
        if smart:
            reasons = {smart.stacking.condition: "the hand that smartstack deals", **reasons}
        clash = find_clash(list(reasons), predeal_of(self._tcl.deck.stacked))
        named = [reasons[part] for part in clash.parts]
        named += ["the stacked cards"] if clash.needs_predeal else []
        return IllegalError(
            "\n  ".join(["main can accept no deal. Nothing gets past:", *dict.fromkeys(named)])
        )


def _quoted(statement: str) -> str:
    text = (
        " ".join(statement.split())
        or "the end of main, where a deal that no 'accept' has taken is rejected"
    )
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
