"""Generate the samples that are tables. Each has a few patterns in it, for a job to find."""

import datetime
import itertools
import math

from webmapreduce.gallery.samples.chance import WHOLE, Draw, Pieces, pick, popular

FIRST_DAY, DAYS = datetime.date(2015, 1, 1), 1826
MISSING = -1

STARS = [f"{halves / 2:.1f}" for halves in range(11)]

ACCIDENT_HEADERS = {
    "accidents.csv": "accident,date,weekday,hour,area,speed_limit,vehicles,casualties\n",
    "vehicles.csv": "accident,vehicle,type,driver_age\n",
    "casualties.csv": "accident,vehicle,severity,age\n",
}
URBAN, RURAL = 1, 2
FRIDAY, SATURDAY = 6, 7
BICYCLE, MOTORCYCLE, TAXI, CAR, BUS, VAN = 1, 5, 8, 9, 11, 19
VEHICLE_TYPES = (*[CAR] * 13, BICYCLE, BICYCLE, MOTORCYCLE, TAXI, BUS, VAN, VAN)
SPEED_LIMITS = {URBAN: (20, 30, 30, 30, 40), RURAL: (40, 50, 60, 60, 70)}
SEVERITIES = {URBAN: (1, *[2] * 9, *[3] * 70), RURAL: (1, *[2] * 7, *[3] * 22)}
HOURS = (*range(24), *range(7, 20), *range(7, 20), 8, 8, 16, 17, 17)

# Each genre's favourite keys, in semitones above C.
GENRES = {
    "rock": (4, 4, 9, 2),
    "pop": (0, 0, 7, 5),
    "jazz": (10, 10, 5, 3),
    "folk": (7, 7, 2, 0),
    "blues": (9, 9, 4, 7),
    "electronic": (5, 5, 1, 9),
    "hip hop": (1, 1, 6, 11),
    "classical": (2, 2, 3, 0),
}


def ratings(draw: Draw, size: int) -> Pieces:
    """A rating is the movie's quality, plus the user's generosity, plus chance. Nobody rates a movie twice."""
    dates = [day.isoformat() for day in _days()]
    qualities = [2.5 + 3.5 * (draw() + draw()) for _ in range(50 + min(math.isqrt(size) // 2, 50_000))]
    for user in itertools.count(1):
        generosity, joined = 2 * draw() - 1, int(draw() * (DAYS - 730))
        lines = []
        for movie in dict.fromkeys([popular(draw, len(qualities)) for _ in range(5 + popular(draw, 120))]):
            halves = int(qualities[movie] + generosity + 4 * draw() - 1)
            stars = STARS[1 if halves < 1 else 10 if halves > 10 else halves]
            lines.append(f"{movie + 1}\t{user}\t{stars}\t{dates[joined + int(draw() * 730)]}\n")
        yield {WHOLE: "".join(lines)}


def accidents(draw: Draw, size: int) -> Pieces:
    """Rural accidents hurt more people, and worse. Taxis are busiest on Fridays and Saturdays."""

    def or_missing(value: int) -> int:
        return MISSING if draw() < 0.03 else value

    days = [(day.isoformat(), day.isoweekday() % 7 + 1) for day in _days()]
    yield ACCIDENT_HEADERS
    for number in itertools.count(1):
        accident, (date, weekday), area = f"A{number:07}", pick(draw, days), URBAN if draw() < 0.65 else RURAL
        vehicles, casualties = pick(draw, (1, 1, 2, 2, 2, 2, 3)), 1 + popular(draw, 2 if area == URBAN else 4)
        types = (*VEHICLE_TYPES, TAXI, TAXI) if weekday in (FRIDAY, SATURDAY) else VEHICLE_TYPES
        place = f"{or_missing(area)},{or_missing(pick(draw, SPEED_LIMITS[area]))}"
        vehicle_rows = [
            f"{accident},{each},{or_missing(pick(draw, types))},{or_missing(17 + int(draw() * draw() * 70))}\n"
            for each in range(1, vehicles + 1)
        ]
        casualty_rows = [
            f"{accident},{1 + int(draw() * vehicles)},{pick(draw, SEVERITIES[area])},{or_missing(int(draw() * 90))}\n"
            for _ in range(casualties)
        ]
        row = f"{accident},{date},{weekday},{or_missing(pick(draw, HOURS))},{place},{vehicles},{casualties}\n"
        yield {"accidents.csv": row, "vehicles.csv": "".join(vehicle_rows), "casualties.csv": "".join(casualty_rows)}


def songs(draw: Draw, size: int) -> Pieces:
    """An artist's main genre sways the keys of its songs. Some artists have no terms, and some have no songs."""
    genres, numbers = list(GENRES), itertools.count(1)
    for number in itertools.count(1):
        artist, genre, start = f"AR{number:06}", pick(draw, genres), 1960 + int(draw() * 50)
        rows = []
        for _ in range(int(draw() * 16)):
            year = "" if draw() < 0.2 else start + int(draw() * 10)
            key = "" if draw() < 0.05 else pick(draw, GENRES[genre] if draw() < 0.5 else range(12))
            tempo = "" if draw() < 0.03 else 60 + int(60 * (draw() + draw()))
            rows.append(f"song\tSO{next(numbers):07}\t{artist}\t{year}\t{key}\t{tempo}\n")
        terms = dict.fromkeys([genre, pick(draw, genres)][: pick(draw, (0, 1, 1, 1, 1, 1, 2, 2, 2))])
        similar = sorted({1 + int(draw() * number) for _ in range(int(draw() * 4))} - {number})
        yield {
            "metadata.tsv": "".join(rows),
            "terms.tsv": "".join([f"term\t{artist}\t{term}\n" for term in terms]),
            "similar.tsv": "".join([f"similar\t{artist}\tAR{other:06}\n" for other in similar]),
        }


def _days() -> list[datetime.date]:
    return [FIRST_DAY + datetime.timedelta(days) for days in range(DAYS)]
