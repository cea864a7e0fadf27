# One machine, no passwords, every port on loopback: docker compose -f deploy/compose.yaml up --build
name: muse-stream

x-muse-stream: &muse-stream
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args: {EXTRAS: "${EXTRAS:-}"}
  restart: unless-stopped
  # A worker and the console wait for the broker. The others are restarted until it is up.
  depends_on: [kafka]
  # Your own settings, one NAME=VALUE a line. The console thereby reads documents as the workers do.
  env_file: [{path: settings.env, required: false}]
  environment:
    MUSE_STREAM_BROKER: kafka:19092
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 30s

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_LISTENERS: HOST://:9092,CONTAINERS://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,CONTAINERS://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTAINERS:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # A control topic that the broker made by itself would expire after a week.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"

  worker:
    <<: *muse-stream
    deploy:
      replicas: 2

  console:
    <<: *muse-stream
    command: [console, --marks, /opt/muse-stream/state/marks.sqlite]
    ports: ["127.0.0.1:6067:6067"]
    volumes: ["console:/opt/muse-stream/state"]
    # The image's own check is a worker's.
    healthcheck: {disable: true}

  # Runs with --profile poller, once feeds.txt lists your feeds.
  poller:
    <<: *muse-stream
    profiles: [poller]
    command: [poll, /etc/feeds/feeds.txt, --articles, --metrics-port, "6067", --state, /opt/muse-stream/state/feeds.sqlite]
    volumes:
      - ./kubernetes/poller/feeds:/etc/feeds:ro
      - poller:/opt/muse-stream/state
    healthcheck: {disable: true}

  # Runs with --profile notifier, once settings.env has MUSE_STREAM_ALERTS=true and MUSE_STREAM_WEBHOOK.
  notifier:
    <<: *muse-stream
    profiles: [notifier]
    command: [notify]
    healthcheck: {disable: true}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    depends_on: [prometheus]
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/muse-stream.json

volumes:
  console:
  kafka:
  poller:
  prometheus:
