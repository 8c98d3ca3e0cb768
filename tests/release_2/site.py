"""The site that release 2 made, served by today's code from the moment at which it was stopped."""

import tarfile
from pathlib import Path

from tests.release_1.site import SECRET_KEY, OldSite, recorded

RECORDED = Path(__file__).parent / "recorded"

# Answers that were wrong, or gave too much away: a pattern for the line that reports the change, and its reason.
CORRECTED = {
    r"/replay \S+\.ended_ms: was 6\d{4}, is 60000$": "a timeout past the limit made a file that no release accepts",
    r"\.race: was '\w{6}', is '\w{16}'$": "a stranger was given the code of a private room",
    r"\.version: was \d+, is \d+$": "a version may rise",
    r"\.share: was 'Klondike daily .*, is 'Klondike Solitaire daily ": "Klondike is called Solitaire too",
}

RESULTS = {
    "places": "SELECT id, place, result, home, ended_ms FROM races_entry WHERE place IS NOT NULL",
    "ratings": "SELECT entry_id, place, won, rated, ranked, round(rating), rated_races FROM standings_finish",
    "rivalries": "SELECT player_id, rival_id, races, wins, losses FROM standings_rivalry",
    "points and medals": "SELECT id, out_after, season_points, medal FROM clubs_entrant",
    "closed seasons": "SELECT season_id, player_id, rank, points, events FROM clubs_seasonplace",
    "puzzles": "SELECT id, solved, round(rating) FROM puzzles_attempt",
}


def results_of(server):
    return {name: sorted(map(list, server.query(statement))) for name, statement in RESULTS.items()}


class SecondSite(OldSite):
    recording, corrected = RECORDED, CORRECTED

    def assert_as_before(self):
        assert results_of(self) == recorded("results", RECORDED)
        self.assert_answers_as_before()


class RestoredSite(SecondSite):
    """A new machine, on which today's `restore` has been given a backup that release 2 made."""

    def __init__(self, folder, postgres, form):
        self.form = form
        super().__init__(folder, postgres)
        with tarfile.open(RECORDED / "backups.tar.xz") as backups:
            for member in backups:
                (file := folder / "backups" / member.name).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(backups.extractfile(member).read())
        result = self.manage("restore", str(folder / "backups" / ("postgres" if postgres else "sqlite") / form))
        assert result.returncode == 0, result.stderr

    def fill(self, folder, postgres):
        # Release 2 kept the key only beside the backups in a folder.
        settings = {"SECRET_KEY": SECRET_KEY} if self.form == "file" else {}
        return settings | ({"DATABASE_URL": postgres.new_database()} if postgres else {})
