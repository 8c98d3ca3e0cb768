import argparse
import asyncio
import gc

from benchmarks.load.scenarios import SCENARIOS
from benchmarks.options import parse_with_server, prepare_for_load

by_name = {scenario.__name__: scenario for scenario in SCENARIOS}
parser = argparse.ArgumentParser(description="Measure servers that this starts on loopback ports.")
parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"of {', '.join(by_name)}; by default all")
names = parse_with_server(parser).scenarios or list(by_name)
if unknown := set(names) - set(by_name):
    parser.error(f"no such scenario: {', '.join(unknown)}")

prepare_for_load()
for name in names:
    print(f"{name}: {by_name[name].__doc__}", flush=True)
    asyncio.run(by_name[name]())
    gc.collect()
