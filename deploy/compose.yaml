# Nightlight on SQLite. In this folder: cp docker.env .env, fill in a token, docker compose up --detach
name: nightlight

services:
  nightlight:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    volumes:
      - data:/data
      - key:/key
      - cache:/cache
    restart: unless-stopped
    stop_grace_period: 30s
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # A core dump would hold members' words and the key.
    ulimits:
      core: 0
    logging:
      driver: local

volumes:
  data:
  # Never in the same backup as the data. `docker compose down --volumes` deletes it.
  key:
  # The encoder, so that a rebuild does not download it again.
  cache:
