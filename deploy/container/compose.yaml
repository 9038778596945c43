# A server and its workers on one host. docs/deployment.md has the commands.
name: vix

x-vix: &vix
  image: vix
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # Makes the certificate and the tokens, the first time, and hands the workers only theirs.
  init:
    <<: *vix
    build: {context: ../.., dockerfile: deploy/container/Dockerfile}
    network_mode: none
    environment:
      VIX_HOST: ${VIX_HOST:-localhost}
    command:
      - sh
      - -ec
      - |
        test -e /etc/vix/issued/worker.token ||
          vixserver init --data /var/lib/vix --host server --host "$$VIX_HOST" --out /etc/vix/issued
        cp /etc/vix/issued/certificate.pem /etc/vix/issued/worker.token /etc/vix/worker
    volumes:
      - data:/var/lib/vix
      - issued:/etc/vix/issued
      - worker-credentials:/etc/vix/worker

  server:
    <<: *vix
    command:
      - vixserver
      - --data=/var/lib/vix
      - --listen=0.0.0.0:7700
      - --http=0.0.0.0:7701
      - --tls
      - --require-token
      - --workers=0
      - --log-format=json
    ports:
      - ${VIX_BIND:-127.0.0.1}:7700:7700
      - ${VIX_BIND:-127.0.0.1}:7701:7701
    volumes:
      - data:/var/lib/vix
    healthcheck:
      test: [CMD, vixclient, workers, "--server=unix:/var/lib/vix/server.sock"]
      interval: 10s
      timeout: 5s
      start_period: 5m
    depends_on:
      init: {condition: service_completed_successfully}
    restart: unless-stopped

  worker:
    <<: *vix
    command:
      - vixworker
      - --server=server:7700
      - --token-file=/etc/vix/worker/worker.token
      - --ca=/etc/vix/worker/certificate.pem
      - --cache=/var/cache/vix
      - --drain-timeout=600
      - --log-format=json
    volumes:
      - worker-credentials:/etc/vix/worker:ro
      - /var/cache/vix
    stop_grace_period: 630s
    deploy:
      replicas: 2
      resources:
        limits: {cpus: "${VIX_WORKER_CORES:-2}", memory: "${VIX_WORKER_MEMORY:-8g}"}
    depends_on:
      server: {condition: service_healthy}
    restart: unless-stopped

volumes:
  data:
  issued:
  worker-credentials:
