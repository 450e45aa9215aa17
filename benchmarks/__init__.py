"""Speed, as ratios to a peer that is timed in the same run. docs/benchmarks.md has the figures."""
