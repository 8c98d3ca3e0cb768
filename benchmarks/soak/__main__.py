import argparse
import asyncio
import random
import sys
from collections import Counter

from benchmarks.load.sites import Site, site
from benchmarks.options import parse_with_server
from benchmarks.soak.audit import audit, won_during
from benchmarks.soak.faults import Saboteur
from benchmarks.soak.league import League

# Short enough that a pause of a second or two can outlast them.
WAITS = "database=1.5,stuck=1.5,store=3,sweep=1,presence=4,comeback=6"


async def soak(running: Site, seed: int, faults: int) -> list[str]:
    league = League(running, random.Random(seed))
    await league.begin()
    saboteur, injected = Saboteur(running, league, random.Random(seed)), Counter[str]()
    for number in range(1, faults + 1):
        await league.is_playing()
        injected[await saboteur.strike()] += 1
        if number % 50 == 0:
            print(f"{running.name}: {number} faults, {len(league.runs) // 2} races", file=sys.stderr, flush=True)
    await league.end()
    problems = await asyncio.to_thread(audit, running, league.runs, saboteur.outages)
    results = Counter(run.result for run in league.runs)
    print(f"{running.name}: {faults} faults {dict(injected.most_common())}")
    print(f"  {len(league.runs) // 2:,} races {dict(results)}, {sum(run.acked for run in league.runs):,} acked moves")
    held_up = [run for run in league.runs if won_during(run, saboteur.outages)]
    limits = [run.starts_at + run.limit_ms for run in league.runs[::2]]
    cut_short = [limit for limit in limits if any(limit in outage for outage in saboteur.outages)]
    print(f"  {len(held_up)} wins were made, and {len(cut_short)} time limits fell, while the site was down")
    print(f"  {len(problems)} problems", *problems[:20], sep="\n    ", flush=True)
    return problems


async def main(seed: int, faults: int) -> int:
    deals = 2 * faults + 50
    with (
        site(postgres=False, deals=deals, waits=WAITS) as single,
        site(postgres=True, deals=deals, processes=2, waits=WAITS) as cluster,
    ):
        on_sqlite = faults * 2 // 5
        found = await asyncio.gather(soak(single, seed, on_sqlite), soak(cluster, seed, faults - on_sqlite))
    return int(any(found))


parser = argparse.ArgumentParser(description="Soak two sites that this starts: SQLite, and PostgreSQL with Redis.")
parser.add_argument("--seed", type=int, default=1, help="fixes the faults and their order, but not what they hit")
parser.add_argument("--faults", type=int, default=1000, help="in all (default %(default)s)")
options = parse_with_server(parser)
sys.exit(asyncio.run(main(options.seed, options.faults)))
