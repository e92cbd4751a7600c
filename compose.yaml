# nginx and one server or, with the profile "cluster" in .env, two nodes, PostgreSQL and Redis.

x-behind-nginx: &behind-nginx
  # Any peer can be trusted: only nginx can reach the web port, and it replaces X-Forwarded-For.
  BATTLESHIP_TRUSTED_PROXY: 0.0.0.0/0

x-server: &server
  build: .
  restart: unless-stopped
  init: true
  networks:
    default:
      aliases: [nodes]
  read_only: true
  tmpfs:
    - /tmp
  cap_drop:
    - ALL
  security_opt:
    - no-new-privileges:true
  ulimits:
    nofile: 65536

x-coop: &coop
  ports:
    - "9098:9098"
    - "9099:9099"
  volumes:
    - data:/data

x-node: &node
  profiles: [cluster]
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

x-shared-lobby: &shared-lobby
  BATTLESHIP_DATABASE: postgresql://battleship@postgres/battleship
  BATTLESHIP_BUS: redis://redis
  PGPASSWORD: &password ${POSTGRES_PASSWORD:-battleship}

services:
  nginx:
    image: nginx:stable-alpine
    restart: unless-stopped
    ports:
      - "8080:8080"
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
    ulimits:
      nofile: 65536

  battleship:
    <<: [*server, *coop]
    profiles: [single]
    environment: *behind-nginx

  node1:
    <<: [*server, *node, *coop]
    environment:
      <<: [*behind-nginx, *shared-lobby]

  node2:
    <<: [*server, *node]
    environment:
      <<: [*behind-nginx, *shared-lobby]
      # This node has only a web listener, since the one co-op game runs on node1.
      BATTLESHIP_WEB: "8080"

  postgres:
    image: postgres:15-alpine
    profiles: [cluster]
    restart: unless-stopped
    environment:
      POSTGRES_USER: battleship
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # The check goes over TCP, since a first start runs a temporary server on the Unix socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=battleship]
      interval: 2s
      retries: 30

  redis:
    image: redis:7-alpine
    profiles: [cluster]
    restart: unless-stopped
    # Redis only carries messages between the nodes, so it need not save anything.
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
