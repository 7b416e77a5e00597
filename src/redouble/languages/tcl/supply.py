"""Keeps the core's deck supplied: with the input's deals, and with those that `main` may accept."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from redouble._native import TclInput
from redouble.bridge.errors import InputError, RedoubleError
from redouble.bridge.tables import TrickTable
from redouble.generator.seeds import derived_seed
from redouble.languages.tcl.interpreter import Interpreter

if TYPE_CHECKING:
    from redouble.languages.tcl.file_inputs import Read
    from redouble.languages.tcl.sampling import Sampled
    from redouble.languages.tcl.smartstack import SmartStack
    from redouble.languages.tcl.survivors import Survivors

_NEVER = 2**63


class Supply:
    """Gives the deck its deals. It imports NumPy only for a run that has a use for the sampler."""

    def __init__(self, tcl: Interpreter, threads: int) -> None:
        self._tcl, self._deck, self._threads = tcl, tcl.deck, threads
        self.counts_tries = self.trusts_tables = False
        self._file: Iterator[Read] | None = None
        self._may_wait = False
        self._last_read: Read | None = None
        self._smart: SmartStack | None = None
        self._smart_deals: Sampled | None = None
        self._survivors: Survivors | None = None
        self._survivor_deals: Sampled | None = None
        self._seed, self._streams = "", 0
        tcl.stored_tricks = self._stored_tricks
        tcl.define("::redouble::use_file", self._use_file)
        tcl.define("::redouble::use_smartstack", self._use_smartstack)
        tcl.define("::redouble::use_shuffles", lambda: self._use(TclInput.SHUFFLES))
        tcl.define("::redouble::restrict_smartstack", self._restrict_smartstack)
        tcl.define("::redouble::lifting_is_stale", self._lifting_is_stale)
        tcl.define("::redouble::more_deals", lambda: self._refill(self._more_deals))
        tcl.define("::redouble::more_survivors", lambda: self._refill(self._more_survivors))

    def close(self) -> None:
        for deals in (self._smart_deals, self._survivor_deals):
            if deals:
                deals.close()

    def _heed_any_seed(self) -> None:
        if seed := self._deck.take_seed():
            self._seed, self._streams = seed, 0
            if self._smart_deals:
                self._smart_deals.restart(self._fresh_seed())
            self._close_survivors()

    def _fresh_seed(self) -> int:
        """No stream is used twice, however often the script changes what it wants."""
        self._streams += 1
        return derived_seed(self._streams, f"stream of {self._seed}")

    def _use(self, kind: TclInput) -> None:
        self.close()
        self._file = self._smart = self._smart_deals = self._last_read = None
        self._deck.input = kind
        self._deck.give(b"")
        self._drop_survivors()

    def _use_file(self, format_name: str, path: str, skip: str, suit_order: str) -> None:
        from redouble.languages.tcl import file_inputs

        if format_name == "ddline":
            file = file_inputs.ddline_file(
                path, skip, self._tcl.split(suit_order), self.trusts_tables
            )
        else:
            read = file_inputs.line_file if format_name == "line" else file_inputs.any_file
            file = read(path, self.trusts_tables)
        self._use(TclInput.LIST)
        self._file, self._may_wait = file, path == "-"

    def _use_smartstack(self, *words: str) -> None:
        from redouble.languages.tcl.smartstack import SmartStack

        smart = SmartStack(self._tcl, *words)
        self._use(TclInput.SAMPLER)
        self._smart = smart

    def _restrict_smartstack(self, *words: str) -> None:
        if not (smart := self._smart):
            raise InputError("this needs 'deal::input smartstack' first")
        smart.restrict(*words)
        self._use(TclInput.SAMPLER)
        self._smart = smart

    def _stored_tricks(self) -> TrickTable | None:
        read = self._last_read
        return read.tricks if read and read.hands.tolist() == self._deck.hands else None

    def _refill(self, refill: Callable[[], None]) -> None:
        """An error here ends the run: no script that catches it could go on."""
        try:
            self._heed_any_seed()
            refill()
        except RedoubleError as error:
            self._tcl.fail(error)

    def _more_deals(self) -> None:
        if self._file is not None:
            if self._may_wait:
                self._tcl.call("::redouble::flush_output")
            self._last_read = next(self._file, None)
            self._deck.give(self._last_read.hands.tobytes() if self._last_read else b"")
            return
        assert self._smart
        if not self._smart_deals or self._smart_deals.stacked != self._deck.stacked:
            if self._smart_deals:
                self._smart_deals.close()
            self._smart_deals = self._smart.deals(self._fresh_seed(), self._threads)
        self._deck.give(self._smart_deals.take()[0])

    def _more_survivors(self) -> None:
        if self._survivor_deals and self._survivor_deals.stacked != self._deck.stacked:
            self._drop_survivors()
            return
        # What has been found should not wait for a long search.
        self._tcl.call("::redouble::flush_output")
        if not self._survivor_deals and self._file is None:
            from redouble.languages.tcl.survivors import Survivors

            self._survivors = self._survivors or Survivors(self._tcl)
            self._survivor_deals = self._survivors.deals(
                self._smart, self._fresh_seed(), self._threads, counts_tries=self.counts_tries
            )
        if self._survivor_deals:
            self._deck.give_survivors(*self._survivor_deals.take())
        else:
            self._deck.patience = _NEVER

    def _lifting_is_stale(self, changed: str) -> None:
        if self._survivors:
            self._survivors.note_change(changed)
        self._drop_survivors()

    def _drop_survivors(self) -> None:
        self._close_survivors()
        self._deck.drop_survivors()

    def _close_survivors(self) -> None:
        if self._survivor_deals:
            self._survivor_deals.close()
        self._survivor_deals = None
