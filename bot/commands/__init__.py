"""Every chat command, declared once for all platforms."""
