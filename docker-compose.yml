# There is no default password: `secrets` makes one for Postgres on the first start.
name: knotline

x-knotline: &knotline
  build: .
  init: true
  restart: unless-stopped
  networks: [inside]
  volumes: [data:/data, secrets:/secrets:ro]
  environment:
    DATABASE_URL: postgres://knotline@postgres/knotline
    PGPASSFILE: /secrets/pgpass
    REDIS_URL: redis://redis/0
    KNOTLINE_TIME_ZONE: ${KNOTLINE_TIME_ZONE:-UTC}
    KNOTLINE_URL: ${KNOTLINE_URL:-}
    KNOTLINE_ALLOWED_HOSTS: ${KNOTLINE_ALLOWED_HOSTS:-}
    KNOTLINE_STORAGE_URL: ${KNOTLINE_STORAGE_URL:-}
    KNOTLINE_EMAIL_URL: ${KNOTLINE_EMAIL_URL:-}
    KNOTLINE_MIN_FREE_GB: ${KNOTLINE_MIN_FREE_GB:-}
    KNOTLINE_MAX_QUEUE: ${KNOTLINE_MAX_QUEUE:-}

x-worker: &worker
  <<: *knotline
  command: [worker, --no-scheduler]
  networks: [default, inside] # an S3 server is outside
  depends_on:
    web: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD-SHELL, "celery -A workers.celery inspect ping --timeout 10 | grep -q \"@$$(hostname): OK\""]
    interval: 60s
    timeout: 30s
    start_period: 30s

services:
  web:
    <<: *knotline
    command: [serve, --host, 0.0.0.0]
    networks: [default, inside]
    ports: ["${KNOTLINE_LISTEN:-127.0.0.1:8000}:8000"]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker: *worker

  worker-gpu:
    <<: *worker
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu, compute, utility] }]

  scheduler:
    <<: *knotline
    command: [scheduler, --pidfile, /tmp/scheduler.pid]
    tmpfs: [/tmp]
    depends_on:
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD-SHELL, "kill -0 $$(cat /tmp/scheduler.pid)"]
      interval: 30s
      start_period: 30s

  secrets:
    image: postgres:17
    network_mode: none
    volumes: [secrets:/secrets]
    command:
      - sh
      - -ec
      - |
        cd /secrets
        test -s postgres || od -An -N24 -tx1 /dev/urandom | tr -dc 0-9a-f > postgres
        echo "*:*:*:knotline:$$(cat postgres)" > pgpass
        chown postgres postgres
        chown 1000 pgpass
        chmod 600 postgres pgpass

  postgres:
    image: postgres:17
    restart: unless-stopped
    networks: [inside]
    volumes: [postgres:/var/lib/postgresql/data, secrets:/secrets:ro]
    depends_on:
      secrets: { condition: service_completed_successfully }
    environment:
      POSTGRES_USER: knotline
      POSTGRES_PASSWORD_FILE: /secrets/postgres
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, knotline]
      interval: 5s

  # Jobs live in Postgres, so Redis keeps nothing on disk.
  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped
    networks: [inside]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

networks:
  inside:
    internal: true

volumes:
  data:
  postgres:
  secrets:
