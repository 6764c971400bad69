"""Writers of simulated files, which the tests and the benchmarks share."""
