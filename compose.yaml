services:
  battleship:
    build: .
    restart: unless-stopped
    init: true
    ports:
      - "8080:8080"
      - "9098:9098"
      - "9099:9099"
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    ulimits:
      nofile: 65536

volumes:
  data:
