"""The bundled runs in `runs/`, the recipe that makes them, and the papers' claims tested on them."""

OPENING_RUN = "gallery/ageing"
OPENING_STUDY = "gallery/pressure"
