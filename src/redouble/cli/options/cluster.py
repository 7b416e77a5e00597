"""`--cluster`, for the commands whose work other machines can share."""

from argparse import ArgumentParser, Namespace

from redouble.cli.messages import tell
from redouble.parallel.executor import LOCAL, Executor, open_executor


def add_cluster_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cluster",
        metavar="ADDRESS",
        help="work on the Dask cluster whose scheduler is at ADDRESS, such as tcp://host:8786; "
        f"'{LOCAL}' starts one here, with a worker for each of --threads",
    )


def executor_for(options: Namespace) -> Executor:
    """Reads `threads`, and `cluster` if the command has it."""
    return open_executor(options.threads, getattr(options, "cluster", None), tell=tell)
