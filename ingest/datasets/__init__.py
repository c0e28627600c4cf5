"""The demo's data, and public benchmarks by name."""
