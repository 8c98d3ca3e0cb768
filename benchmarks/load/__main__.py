import argparse
import asyncio
import gc
import resource

from benchmarks.load.scenarios import SCENARIOS

by_name = {scenario.__name__: scenario for scenario in SCENARIOS}
parser = argparse.ArgumentParser(description="Measure servers that this starts on loopback ports.")
parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"of {', '.join(by_name)}; by default all")
names = parser.parse_args().scenarios or list(by_name)
if unknown := set(names) - set(by_name):
    parser.error(f"no such scenario: {', '.join(unknown)}")

resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
gc.disable()  # the generator's own pauses would count as the server's
for name in names:
    print(f"{name}: {by_name[name].__doc__}", flush=True)
    asyncio.run(by_name[name]())
    gc.collect()
