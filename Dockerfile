# Not run by the project's tests, which have no Docker engine.
FROM python:3.13-slim-trixie
# For backups. This Debian has the client of PostgreSQL 17, as in compose.yaml.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements/locked.txt /source
RUN useradd --create-home solitaire && install -d -m 700 -o solitaire /data
USER solitaire
# A container's own address is of no use in an invite link.
ENV SOLITAIRE_DATA_DIR=/data SOLITAIRE_LAN_LINKS=off
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["solitaire", "serve", "--host", "0.0.0.0"]
