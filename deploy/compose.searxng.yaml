# Adds a SearXNG for /search that only Nightlight can reach. List it in COMPOSE_FILE in .env.
services:
  nightlight:
    environment:
      NIGHTLIGHT_SEARXNG_URL: http://searxng:8080

  searxng:
    image: searxng/searxng
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?set it in .env}
    volumes:
      - ./searxng.yml:/etc/searxng/settings.yml:ro
    restart: unless-stopped
