"""Public posts: guarded downloads, the kinds of feed, and keyword search."""
