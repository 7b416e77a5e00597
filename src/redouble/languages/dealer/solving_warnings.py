"""Warnings for double-dummy terms whose defaults may surprise."""

from redouble.conditions.expressions import Expression, ParScore, walk
from redouble.languages.dealer.running import DEFAULT_GENERATE, RunRequest
from redouble.languages.dealer.script import Script
from redouble.languages.source import Span


def warn_of_long_solving(script: Script, option: str) -> None:
    """For a run that has no number of deals to produce."""
    if script.needs_solver and not script.generate:
        _warn(
            script,
            _solved_nodes(script),
            f"with no 'produce', every match in {DEFAULT_GENERATE:,} shuffles is solved",
            f"That may take hours. Give {option}, or press Ctrl-C for the statistics so far.",
        )


def warn_of_par_on_boards(script: Script, request: RunRequest) -> None:
    """For a run that shows each board's vulnerability."""
    if script.numbering.vulnerability or request.par_vulnerability:
        return
    column = ParScore.at(None).column
    nodes = _solved_nodes(script)
    if pars := [node for node in nodes if isinstance(node, ParScore) and node.column == column]:
        # East-West's par is written as North-South's negated.
        negated = [node for node in nodes if node.operands[-1:] == (pars[0],)]
        _warn(
            script,
            [pars[0], *negated],
            "par is reckoned with nobody vulnerable, although the boards' vulnerability varies",
            "Fix it for both, as with: vulnerable none",
        )


def _solved_nodes(script: Script) -> list[Expression]:
    return walk([script.condition, *script.action_values()], lambda node: node.needs_solver)


def _warn(script: Script, nodes: list[Expression], message: str, hint: str) -> None:
    """At the first of the nodes that was written as such."""
    source, span = next(filter(None, map(script.place_of, nodes)), (script.source, Span(0, 0)))
    source.warn(span, message, hint)
