# cp docker/env.example docker/.env, fill it in, then:
# docker compose -f docker/compose.yaml up --build --scale worker=4
name: eventwire

x-settings: &settings
  EVENTWIRE_DB: postgresql://eventwire@postgres/eventwire
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
  EVENTWIRE_BROKER: redis://redis:6379/0
  EVENTWIRE_MODEL: ${EVENTWIRE_MODEL:-}
  EVENTWIRE_SCHEMA: ${EVENTWIRE_SCHEMA:-}
  EVENTWIRE_ALLOW_HOST: ${EVENTWIRE_ALLOW_HOST:-}
  EVENTWIRE_PUBLIC_URL: ${EVENTWIRE_PUBLIC_URL:-}
  EVENTWIRE_METRICS_HOST: 0.0.0.0
  EVENTWIRE_METRICS_PORT: "9400"

x-schemas: &schemas
  type: bind
  source: ${SCHEMA_FOLDER:-../examples}
  target: /home/eventwire/schemas
  read_only: true

# Alerts' addresses, as EVENTWIRE_NOTIFY_TEAM=slack://... Workers send to them; the page offers and tests them.
x-alerts: &alerts {path: alerts.env, required: false}

x-probe: &probe
  interval: 15s
  timeout: 10s
  start_period: 60s

x-process: &process
  build: {context: .., dockerfile: docker/Dockerfile}
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  volumes: [*schemas]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    <<: *probe
    test: [CMD, eventwire, health]

services:
  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: eventwire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes: ["store:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, eventwire]
      interval: 3s
      retries: 20

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --save, ""]  # messages are rebuilt from the store
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 20

  worker:
    <<: *process
    command: [worker]
    stop_grace_period: 200s  # longer than a model call may take
    volumes: [*schemas, "models:/home/eventwire/.cache"]
    # Variables that you name yourself: feeds' logins, further signing keys.
    env_file: [*alerts, {path: worker.env, required: false}]
    extra_hosts: ["host.docker.internal:host-gateway"]
    environment:
      <<: *settings
      OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
      EVENTWIRE_WEBHOOK_SECRET: ${EVENTWIRE_WEBHOOK_SECRET:-}
      EVENTWIRE_CONCURRENCY: ${EVENTWIRE_CONCURRENCY:-}
      EVENTWIRE_REQUESTS_PER_MINUTE: ${EVENTWIRE_REQUESTS_PER_MINUTE:-}
      EVENTWIRE_TOKENS_PER_MINUTE: ${EVENTWIRE_TOKENS_PER_MINUTE:-}
      EVENTWIRE_PROMPT_PRICE: ${EVENTWIRE_PROMPT_PRICE:-}
      EVENTWIRE_COMPLETION_PRICE: ${EVENTWIRE_COMPLETION_PRICE:-}
      EVENTWIRE_DAILY_BUDGET: ${EVENTWIRE_DAILY_BUDGET:-}

  scheduler:
    <<: *process
    command: [scheduler]
    environment: *settings

  web:
    <<: *process
    command: [serve, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    env_file: [*alerts]
    extra_hosts: ["host.docker.internal:host-gateway"]
    environment:
      <<: *settings
      EVENTWIRE_TOKEN: ${EVENTWIRE_TOKEN:?set it in docker/.env, 16 characters or more}
      EVENTWIRE_FLOWER_URL: http://localhost:5555
    healthcheck:
      <<: *probe
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]

  flower:
    <<: *process
    command: [flower, --flower-host, 0.0.0.0]
    ports: ["127.0.0.1:5555:5555"]
    environment:
      EVENTWIRE_BROKER: redis://redis:6379/0
      FLOWER_BASIC_AUTH: ${FLOWER_BASIC_AUTH:?set it in docker/.env, as user:password}
    healthcheck:
      <<: *probe
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:5555/healthcheck')"]

volumes:
  store:
  models:
