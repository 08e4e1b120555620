"""Crawls and searches of public posts, for a community or the command line."""
