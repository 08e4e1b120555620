"""What an operator's monitoring sees: /healthz and /metrics. Neither names a person or a community."""
