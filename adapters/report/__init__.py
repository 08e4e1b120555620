"""Ranked findings, and the page that shows them."""
