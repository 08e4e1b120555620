"""Discord for tests: simcord's model of it, driven in process or served on loopback."""
