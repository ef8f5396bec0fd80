"""The programs behind scripts/bench and scripts/bench-docs."""
