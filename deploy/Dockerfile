# From the project's root: docker build --file deploy/Dockerfile --tag nightlight .
FROM python:3.14-slim-trixie AS build
COPY . /source
RUN python -m venv /opt/nightlight \
 && /opt/nightlight/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[postgres]'

FROM python:3.14-slim-trixie
# The font is for Chinese labels on charts. A new volume takes its owner from the folder that it covers.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends fonts-wqy-microhei \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --home-dir /cache --no-create-home --shell /usr/sbin/nologin nightlight \
 && install --directory --owner nightlight --group nightlight --mode 700 /data /key /cache
COPY --from=build /opt/nightlight /opt/nightlight

ENV PATH=/opt/nightlight/bin:$PATH \
    HOME=/cache \
    NIGHTLIGHT_DATA_DIR=/data \
    NIGHTLIGHT_KEY_FILE=/key/key
USER 10001
WORKDIR /data
VOLUME ["/data", "/key", "/cache"]

# The first start downloads the encoder.
HEALTHCHECK --interval=30s --timeout=10s --start-period=10m CMD ["python", "-c", "import http.client, os; \
c = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('NIGHTLIGHT_HEALTH_PORT') or 9477)); \
c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["nightlight"]
CMD ["run"]
