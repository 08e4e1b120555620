"""The one pipeline from a message to a case: consent, detection, context, thresholds."""
