"""Which processes follow which races, kept in Redis. Each entry lapses unless its process repeats it."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec
import redis
from django.conf import settings
from redis.asyncio import Redis

from games.common.waits import WAITS

# A script, so that a whole batch takes one round trip, and every process's entries lapse by one clock.
_EXCHANGE = """
local prefix, me, life = ARGV[1], ARGV[2], tonumber(ARGV[3])
local clock = redis.call('TIME')
local now, found = clock[1] * 1000 + math.floor(clock[2] / 1000), {}
for race, players in pairs(cjson.decode(ARGV[4])) do
    local key = prefix .. race
    if players ~= cjson.null then
        redis.call('HSET', key, me, string.format('%.0f %s', now + life, table.concat(players, ' ')))
        redis.call('PEXPIRE', key, life)
    end
    local entries = redis.call('HGETALL', key)
    for index = 1, #entries, 2 do
        local process, lapses_at, present = entries[index], string.match(entries[index + 1], '(%d+) (.*)')
        if tonumber(lapses_at) < now then
            redis.call('HDEL', key, process)
        elseif process ~= me then
            found[#found + 1] = cjson.encode({tonumber(race), process, (lapses_at - now) / 1000, present})
        end
    end
end
return '[' .. table.concat(found, ',') .. ']'
"""


class Follower(NamedTuple):
    race_id: int
    process: str  # its channel
    lapses_in_s: float = 0
    present: str = ""  # the ids of the players who are connected to it, with spaces between


class Followers:
    def __init__(self) -> None:
        self._exchange = Redis.from_url(settings.REDIS_URL, socket_connect_timeout=2).register_script(_EXCHANGE)

    async def exchange(self, process: str, races: Mapping[int, list[int] | None]) -> list[Follower]:
        """The other followers of these races. This process also follows each one whose value is a list of players."""
        return msgspec.json.decode(await self._exchange(args=_arguments(process, races)), type=list[Follower])


def try_exchange(client: redis.Redis) -> None:
    """Follows a race that does not exist. Raises if Redis refuses any part of that, or is a cluster."""
    # The script reaches any race's key from one server. A cluster refuses keys that may lie on different ones.
    client.register_script(_EXCHANGE)(keys=[f"{_prefix()}0", f"{_prefix()}1"], args=_arguments("check", {0: []}))


def _arguments(process: str, races: Mapping[int, list[int] | None]) -> list[str | int | bytes]:
    return [_prefix(), process, round(WAITS.presence * 1000), msgspec.json.encode(races)]


def _prefix() -> str:
    return f"solitaire:followers:{settings.REDIS_NAMESPACE}:"
