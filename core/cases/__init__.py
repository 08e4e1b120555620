"""Cases: their life cycle, and the parcels that carry them to people."""
