"""What `evalcontract` prints: Dealer's table of all contracts, or DealerV2's lines on one."""

from collections.abc import Callable

from redouble.bridge.scoring import BOOK, Contract, Strain, imps
from redouble.generator.statistics import Frequency, Statistics
from redouble.languages.dealer.script import AllContracts, OneContract

_LEVELS = range(1, 8)
_GAME_LEVELS = dict(zip(Strain, (5, 5, 4, 4, 3), strict=True))


def contract_report(action: AllContracts | OneContract, statistics: Statistics, deals: int) -> str:
    """Empty with no deals, of which there is no average."""
    if not deals:
        return ""

    def mean(table: Frequency, value: Callable[[int], int]) -> float:
        counts: list[int] = statistics.counts(table)[1:-1].tolist()
        return sum(count * value(tricks) for tricks, count in enumerate(counts)) / deals

    if isinstance(action, OneContract):
        return _one_contract(action, lambda value: mean(action.tables[0], value))

    def cell(contract: Contract, vulnerable: bool) -> str:
        north, south = (
            int(mean(table, lambda tricks: contract.score(tricks, vulnerable=vulnerable)))
            for table in action.by_strain[contract.strain]
        )
        return f"{north:4}/{south:4} "

    lines = []
    for vulnerable in (False, True):
        lines.append("Vulnerable" if vulnerable else "Not Vulnerable")
        lines.append("   " + "".join(f"  {level}       " for level in _LEVELS))
        for strain in Strain:
            cells = (cell(Contract(level, strain), vulnerable) for level in _LEVELS)
            lines.append(f"{strain.value.lower()}: {''.join(cells)}")
        lines.append("")
    return "\n".join(lines) + "\n"


def _one_contract(action: OneContract, mean: Callable[[Callable[[int], int]], float]) -> str:
    contract, vulnerable = action.contract, action.vulnerable
    game = _GAME_LEVELS[contract.strain]

    def gain(level: int, tricks: int) -> int:
        """For bidding to a level. Both contracts count as undoubled."""
        higher, lower = (
            Contract(each, contract.strain).score(tricks, vulnerable=vulnerable)
            for each in (level, contract.level)
        )
        return imps(higher - lower)

    def missed(level: int, tricks: int) -> bool:
        return contract.level < level <= tricks - BOOK

    average = mean(lambda tricks: contract.score(tricks, vulnerable=vulnerable))
    made = mean(lambda tricks: 100 * (tricks >= BOOK + contract.level))
    failed = mean(lambda tricks: 100 * (tricks < BOOK + contract.level))
    games = mean(lambda tricks: 100 * missed(game, tricks))
    slams = mean(lambda tricks: 100 * missed(6, tricks))
    game_imps = mean(lambda tricks: gain(game, tricks) if missed(game, tricks) else 0)
    slam_imps = mean(lambda tricks: gain(tricks - BOOK, tricks) if missed(6, tricks) else 0)
    doubles = "x" * (contract.doubling // 2)
    name = f"{contract.level}{contract.strain.value}{doubles:1} {'V' if vulnerable else ' '}"
    return (
        f"\nContract {name:>6} by {action.side} Avg Result ={average: 8.2f}, "
        f"Made pct={made: 7.2f}, Fail pct={failed: 7.2f}\n"
        f"Missed Game_pct={games: 7.2f}, Missed Slam_pct={slams: 7.2f}, "
        f"Missed Game Imps/board={game_imps: 7.2f}, Missed Slam Imps/board={slam_imps: 7.2f}\n"
    )
