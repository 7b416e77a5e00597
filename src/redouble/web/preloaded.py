"""Loaded once by the process that workers are forked from, so that each starts ready."""

import gc
from importlib import import_module

from redouble.services.bid import load_systems

# The toolkit imports most of these only when it needs them.
for _name in (
    "web.routes", "conditions.relaxation", "conditions.wildcards",
    "formats.handouts.html", "formats.handouts.pdf", "formats.pbn.writer", "formats.plugins",
    "analysis.continuations", "analysis.meanings", "robot.reading.auction_reading",
    "generator.double_dummy.run",
):  # fmt: skip
    import_module(f"redouble.{_name}")
load_systems()
# Or a worker's first collection would copy every page.
gc.freeze()
