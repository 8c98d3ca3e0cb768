# Not run by the project's tests, which have no Docker engine.
# Put POSTGRES_PASSWORD (letters and digits) and SOLITAIRE_PUBLIC_URL in a file named .env beside this one.
# Any other setting in that file, such as EMAIL_URL or SECRET_KEY, reaches the site too.
x-solitaire: &solitaire
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgres://solitaire:${POSTGRES_PASSWORD:?}@postgres/solitaire
    REDIS_URL: redis://redis:6379/0
    SOLITAIRE_PUBLIC_URL: ${SOLITAIRE_PUBLIC_URL:?the address that players open}
    SOLITAIRE_BEHIND_PROXY: ${SOLITAIRE_BEHIND_PROXY:-on}
    SOLITAIRE_DATA_DIR: /data
  volumes: ["site:/data"]
  restart: unless-stopped

services:
  site:
    <<: *solitaire
    # Only for a proxy on this machine: anyone else who reached the port could claim any address.
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    stop_grace_period: 20s

  # Backs up and prunes once a day.
  upkeep:
    <<: *solitaire
    command: ["sh", "-c", "while true; do solitaire backup /data/backups/ && solitaire prune; sleep 86400; done"]
    init: true
    healthcheck: {disable: true}
    depends_on:
      site: {condition: service_healthy}

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: solitaire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username solitaire
      interval: 3s
      retries: 20
    restart: unless-stopped

  redis:
    image: redis:7
    command: ["redis-server", "--save", ""]
    restart: unless-stopped

volumes:
  site:
  postgres:
