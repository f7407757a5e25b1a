"""Speed and focus, each beside a peer in the same run. `python -m benchmarks --help` runs them."""
