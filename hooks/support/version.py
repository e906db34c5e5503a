"""accelbox's version. The wheel takes its own from here, and a release's tag repeats it."""

VERSION = "0.1.0"
