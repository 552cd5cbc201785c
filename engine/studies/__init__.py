"""Studies: a run for each condition of a grid, on local cores or a Dask cluster."""
