"""The outside world. Adapters translate; they decide nothing."""
