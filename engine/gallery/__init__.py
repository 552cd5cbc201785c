"""The bundled runs in `runs/`, the recipe that makes them, and the papers' claims tested on them."""
