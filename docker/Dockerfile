# Build from the repository's root: docker build -f docker/Dockerfile -t eventwire .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/eventwire \
 && /opt/eventwire/bin/pip install --no-cache-dir -c constraints.txt . \
 && /opt/eventwire/bin/pip uninstall --yes pip setuptools

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home eventwire \
 && install -d -o eventwire -g eventwire /home/eventwire/.cache
COPY --from=build /opt/eventwire /opt/eventwire
ENV PATH=/opt/eventwire/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/eventwire
ENTRYPOINT ["eventwire"]
CMD ["--help"]
