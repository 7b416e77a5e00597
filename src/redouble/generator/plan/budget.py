"""A limit on planning that is the same on every machine."""


class PlanningBudget:
    """Work that is left, in rough nanoseconds. They are reckoned from sizes, never measured."""

    def __init__(self, ns: float) -> None:
        self.ns = ns

    def charge(self, ns: float) -> None:
        self.ns -= ns
