"""Playing a benchmark into a run folder: scheduling, retries, budgets and Dask."""
