"""The cards that Nightlight sends of its own accord."""
