"""`--resume`, for the commands that keep a checkpoint while they write a file."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager

from redouble.cli.messages import tell
from redouble.parallel.checkpoint import Resumption, RunIdentity, checkpointing

# These change no result, or are compared in another way.
_FREE = {"threads", "cluster", "memory", "resume", "skipper", "explain", "seed", "record_seed"}
_FREE |= {"files", "file", "input", "text"}
_NAMES = {"count": "-n", "outputs": "-o", "scripts": "the scripts' names", "quotas": "--quota"}


def resuming(
    options: Namespace,
    input_path: str | None,
    seed: int | None = None,
    texts: Callable[[], dict[str, str]] = dict,
) -> AbstractContextManager[Resumption]:
    """`seed` is for a fresh run. `texts` is whatever else decides the result, by name."""
    # A stored checkpoint has these names and reprs, so an option must keep its own.
    settings = {
        _NAMES.get(name, f"--{name.replace('_', '-')}"): repr(value)
        for name, value in vars(options).items()
        if name not in _FREE and value is not None and value is not False and value != []
    }
    is_seed_given = getattr(options, "seed", None) is not None
    run = RunIdentity(options.outputs, input_path, settings, texts, seed, is_seed_given)
    return checkpointing(run, resume=options.resume, tell=tell)
