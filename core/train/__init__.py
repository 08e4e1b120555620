"""Fits a model, and measures one. Nothing here is imported while serving."""
