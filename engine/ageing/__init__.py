"""Boolean networks that age and regenerate (Ollé-Vila, Seoane and Solé, 2020)."""
