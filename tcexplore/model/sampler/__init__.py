"""The Gibbs sampler: its numba kernels, shards and chains."""
