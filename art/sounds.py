"""Synthesizes the sound effects and the music of Three Lights, as small 8-bit WAV files."""

import math
import wave
from collections.abc import Sequence
from itertools import zip_longest
from random import Random

from paint import ASSETS

RATE = 11025  # samples a second
# A voice is the loudness of each harmonic.
FLUTE, REED, BASS = (1, 0.15, 0.1), (0.8, 0, 0.27, 0, 0.16), (1, 0.4, 0.2)
STEPS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}

Sound = list[float]


def envelope(index: int, count: int) -> float:
    """A quick rise and a fall to nothing, so that no sound clicks."""
    return min(1, index / 40) * (1 - index / count) ** 1.3


def tone(
    start: float, end: float, seconds: float, voice: Sequence[float] = REED, volume: float = 0.3
) -> Sound:
    """Glide from one frequency to another."""
    count, phase, sound = round(seconds * RATE), 0.0, []
    heard = [(n, share) for n, share in enumerate(voice, 1) if share and n * max(start, end) < RATE / 2]
    for index in range(count):
        phase += math.tau * start * (end / start) ** (index / count) / RATE
        sound.append(volume * envelope(index, count) * sum(share * math.sin(n * phase) for n, share in heard))
    return sound


def noise(seconds: float, brightness: float, volume: float = 0.5) -> Sound:
    count, random, level, sound = round(seconds * RATE), Random(0), 0.0, []
    for index in range(count):
        level += (random.uniform(-1, 1) - level) * brightness
        sound.append(volume * envelope(index, count) * level)
    return sound


def tune(notes: str, beat: float, voice: Sequence[float] = REED, volume: float = 0.3) -> Sound:
    """Play notes such as `C5`, a beat each. Each `-` after one holds it for another beat."""
    sound: Sound = []
    for note in notes.split():
        pitch = 440 * 2 ** (int(note[1]) - 4 + (STEPS[note[0]] - 9) / 12)
        sound += tone(pitch, pitch, round(beat * RATE) * (1 + note.count("-")) / RATE, voice, volume)
    return sound


def mix(*sounds: Sound) -> Sound:
    return [sum(samples) for samples in zip_longest(*sounds, fillvalue=0.0)]


def song(melody: str, chords: str, beat: float) -> Sound:
    """A melody, over a bass and a drum. Each chord is its root and its fifth, and lasts eight beats."""
    bass = " ".join(f"{root}3- {fifth}3 {root}3 {root}3- {fifth}3-" for root, fifth in chords.split())
    rest = [0.0] * (2 * round(beat * RATE))
    drums = mix(tone(130, 50, 0.09, FLUTE, 0.25), rest) + mix(noise(0.05, 0.9, 0.12), rest)
    return mix(tune(melody, beat, FLUTE, 0.33), tune(bass, beat, BASS, 0.2), drums * 2 * len(chords.split()))


def all_sounds() -> dict[str, Sound]:
    meadow = """E5- G5 E5 C5- D5 E5   A5- G5 E5 C5- A4-   F5- A5 F5 C5- D5 F5   G5-- F5 D5- B4-
                E5- G5 E5 C6- B5 G5   A5- E5 A5 C6- A5-   F5 A5 G5 F5 D5- B4 D5  C5----- G4-"""
    depths = """A4- C5 E5 A5- G5 E5   F5-- E5 C5- A4-    D5- F5 A5 G5- F5 D5   E5----- B4-
                A4- C5 E5 A5- B5 C6   A5-- G5 F5- C5-    D5 F5 E5 D5 B4- E5-   A4-------"""
    return {
        "move": tone(660, 660, 0.04),
        "jump": tone(260, 620, 0.13, volume=0.2),
        "swing": noise(0.12, 0.7),
        "swim": mix(noise(0.3, 0.35), tone(300, 700, 0.1, FLUTE, 0.15)),
        "spring": tone(140, 420, 0.07) + tone(220, 900, 0.25),
        "coin": tune("A5 E6--", 0.05, volume=0.22),
        "heart": tune("C5 E5 G5 C6--", 0.06, FLUTE),
        "appear": tone(500, 1300, 0.2, FLUTE, 0.15),
        "lantern": tune("G4 D5 G5 B5---", 0.08, FLUTE),
        "hit": mix(tone(320, 110, 0.14), noise(0.08, 0.8)),
        "defeat": mix(tone(520, 130, 0.1) + tone(400, 800, 0.08), noise(0.06, 0.6)),
        "smash": mix(noise(0.25, 0.45, 0.8), tone(150, 60, 0.12, BASS)),
        "thud": mix(tone(110, 40, 0.25, BASS, 0.45), noise(0.2, 0.15)),
        "hurt": mix(tone(440, 110, 0.3), tone(466, 117, 0.3, volume=0.2)),
        "lose": tune("E5 C5 A4 F4 E4---", 0.13),
        "win": mix(tune("G4 C5 E5 G5- E5 G5 C6-----", 0.11), tune("C3-- E3-- G3 C4-----", 0.11, BASS, 0.2)),
        "meadow": song(meadow, "CG AE FC GD CG AE GD CG", 0.19),
        "depths": song(depths, "AE FC DA EB AE FC EB AE", 0.2),
    }


def write_sounds() -> None:
    (ASSETS / "sounds").mkdir(exist_ok=True)
    for name, sound in all_sounds().items():
        with wave.open(str(ASSETS / "sounds" / f"{name}.wav"), "wb") as file:
            file.setparams((1, 1, RATE, 0, "NONE", ""))
            file.writeframes(bytes(round(128 + 127 * sample) for sample in sound))
