# Adds PostgreSQL. List it in COMPOSE_FILE in .env.
services:
  nightlight:
    environment:
      NIGHTLIGHT_DATABASE_URL: postgresql://nightlight@postgres/nightlight
      # Apart from the address, where some characters would need escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: nightlight
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while the image is still setting the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=nightlight]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  postgres:
