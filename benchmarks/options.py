"""What the benchmarks that start servers share on the command line."""

import gc
import os
import resource
from argparse import ArgumentParser, Namespace


def parse_with_server(parser: ArgumentParser) -> Namespace:
    """Adds `--server`, which then applies to every site that `tests.server.Server` starts."""
    parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne")
    options = parser.parse_args()
    os.environ["TEST_SERVER"] = options.server
    return options


def prepare_for_load() -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    gc.disable()  # the generator's own pauses would count as the server's
