use_default_settings: true
search:
  formats: [html, json]
server:
  # It would allow four searches an hour.
  limiter: false
