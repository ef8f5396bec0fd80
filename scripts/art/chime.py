"""The queue scene: two bells, a falling major third."""

from bells import Track
from paint import place

if __name__ == "__main__":
    track = Track(1.4)
    track.strike(0, 79, decay=0.28)
    track.strike(0.38, 75, decay=0.36)
    track.save(place("queue/chime.wav"))
