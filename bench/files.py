"""Times reading and writing files, beside endplay and Debian's Dealer. Run it on an idle machine.

Each figure is the median of interleaved rounds.
"""

import logging
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from bench.measuring import (
    REDOUBLE,
    debian_program,
    heading,
    marked,
    row,
    run_parts,
    scratch,
    timed,
)
from redouble import Board, deals, read_boards, write_boards
from redouble.bridge.auctions import parse_calls
from redouble.formats.handouts.writer import MOST_BOARDS

RECORDS = Path(__file__).parent.parent.parent / "shared" / "data" / "records"
READING_TARGET = 5
BYTES_TO_READ = 3_000_000
AUCTION = parse_calls("P 1C 1H X P 1NT P 3NT P P P")
MILLION = 1_000_000
# Ten times the boards may take this many times the time, and the memory.
LINEAR, FLAT = 12, 1.25
READ_BACK = "pbn lin handviewer oneline compact line ddline giblib gib dup bri jsonl".split()  # noqa: SIM905
ONLY_WRITTEN = ["csv", "parquet"]


def seconds(work: Callable[[], int]) -> tuple[float, int]:
    started = time.perf_counter()
    count = work()
    return time.perf_counter() - started, count


def played(board: Board, rng: random.Random) -> Board:
    board = replace(board, auction=AUCTION)
    position = board.position()
    while position and position.tricks_left:
        position = position.play(rng.choice(position.legal_cards()))
    assert position is not None
    return replace(board, play=position.played, result=position.tricks_won(position.leader.after()))


def pbn_samples(folder: Path) -> Iterator[tuple[str, str]]:
    """Real files are taken as they are, if endplay can read them."""
    from endplay.parsers import pbn

    path, rng = folder / "made.pbn", random.Random(1)
    write_boards(deals(count=10_000, seed=1), path)
    yield "Dealt boards", path.read_text()
    write_boards([played(board, rng) for board in list(read_boards(path))[:2000]], path)
    yield "With auction and play", path.read_text()
    for source in sorted(RECORDS.iterdir()) if RECORDS.is_dir() else ():
        texts = []
        for file in sorted(source.iterdir()) if source.is_dir() else [source]:
            text = file.read_text("latin-1")
            try:
                pbn.loads(text)
            except ValueError:
                continue
            texts.append(text.strip() + "\n\n")
        if texts:
            yield source.name, "".join(texts)


def reading(rounds: int) -> bool:
    """Whole boards from a PBN file, in this process and on one core."""
    from endplay.parsers import pbn

    def theirs() -> int:
        with path.open(encoding="utf-8") as file:
            return len(pbn.load(file))

    def ours() -> int:
        return len(list(read_boards(path)))

    logging.disable()
    heading("PBN", "Boards", "Redouble, µs", "endplay, µs", "Ratio", "Target")
    results = []
    with scratch() as folder:
        path = folder / "sample.pbn"
        for name, text in pbn_samples(folder):
            copies = -(-BYTES_TO_READ // len(text))
            path.write_text((text.strip() + "\n\n") * copies, encoding="utf-8", newline="\r\n")
            pairs = [(seconds(ours), seconds(theirs)) for _ in range(3 * rounds)]
            (count,) = {count for pair in pairs for _, count in pair}
            ratio = median(other / own for (own, _), (other, _) in pairs)
            costs = [f"{median(pair[n][0] for pair in pairs) / count * 1e6:.0f}" for n in (0, 1)]
            results.append(ratio >= READING_TARGET)
            row(
                name, f"{count:,}", *costs, marked(f"{ratio:.1f}", results[-1]), f"{READING_TARGET}"
            )
    return all(results)


def writing(rounds: int) -> bool:
    """A million deals to a PBN file, the whole process, each on one core."""
    with scratch() as folder:
        script, path = folder / "all.dl", folder / "deals.pbn"
        script.write_text(f"produce {MILLION}\naction printpbn\n")
        redirected = [
            "sh",
            "-c",
            'exec "$0" "$1" > "$2"',
            debian_program("dealer"),
            str(script),
            str(path),
        ]
        commands = [[*REDOUBLE, "deal", "-e", "1", "-n", str(MILLION), "-o", str(path)], redirected]

        def run(command: list[str]) -> float:
            path.unlink(missing_ok=True)
            taken = timed(command, cores=1).seconds
            with path.open("rb") as file:
                if sum(line.startswith(b"[Deal ") for line in file) != MILLION:
                    sys.exit(f"{command[0]} did not write a million deals")
            return taken

        pairs = [list(map(run, commands)) for _ in range(rounds)]
    ratio = median(theirs / ours for ours, theirs in pairs)
    heading("Task", "Redouble, s", "Dealer, s", "Ratio", "Target")
    costs = [f"{median(times):.1f}" for times in zip(*pairs, strict=True)]
    row("A million deals as PBN", *costs, marked(f"{ratio:.1f}", ratio > 1), "over 1")
    return ratio > 1


def streaming(_: int) -> bool:
    """`convert` from each format to itself, or from PBN if it is not read. One round."""
    heading("Format", "100,000: s", "MB", "1,000,000: s", "MB", "Time", "Memory")
    results = []
    with scratch() as folder:
        sizes = (MILLION // 10, MILLION)
        # Solving a million deals would take hours, so they share the tables of a few.
        write_boards(deals(count=100, seed=1), folder / "few.pbn", double_dummy=True)
        few = list(read_boards(folder / "few.pbn"))
        for name in [*READ_BACK, *ONLY_WRITTEN]:
            small, large = (_converted(folder, name, size, few) for size in sizes)
            time_ratio, memory_ratio = large[0] / small[0], large[1] / small[1]
            results += [time_ratio <= LINEAR, memory_ratio <= FLAT]
            figures = [f"{small[0]:.1f}", f"{small[1]:.0f}", f"{large[0]:.1f}", f"{large[1]:.0f}"]
            ratios = map(marked, (f"{time_ratio:.1f}", f"{memory_ratio:.2f}"), results[-2:])
            row(name, *figures, *ratios)
    return all(results)


def handouts(_: int) -> bool:
    """The largest handout, as hand records. One round, on one core."""
    heading("Format", f"{MOST_BOARDS:,} boards: s", "MB")
    with scratch() as folder:
        for name in ("html", "pdf"):
            deal = ["deal", "-e", "1", "-n", str(MOST_BOARDS), "-o", str(folder / f"set.{name}")]
            timing = timed([*REDOUBLE, *deal], cores=1)
            row(name, f"{timing.seconds:.1f}", f"{timing.megabytes:.0f}")
    return True


def _converted(folder: Path, name: str, size: int, solved: list[Board]) -> tuple[float, float]:
    source, target = folder / "in", folder / "out"
    if name in ("ddline", "giblib"):
        write_boards(solved, source, format=name)
        source.write_bytes(source.read_bytes() * (size // len(solved)))
    else:
        kind = name if name in READ_BACK else "pbn"
        deal = ["deal", "-e", "1", "-n", str(size), "--seed", "1", "-o", str(source), "--to", kind]
        timed([*REDOUBLE, *deal], cores=len(os.sched_getaffinity(0)))
    convert = ["convert", str(source), str(target), "--to", name, "--trust-tables"]
    timing = timed([*REDOUBLE, *convert], cores=1)
    if f"{size:,} boards written" not in timing.output:
        sys.exit(f"{name} did not convert {size:,} boards:\n{timing.output}")
    return timing.seconds, timing.megabytes


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [reading, writing, streaming, handouts]))
