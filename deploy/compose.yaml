# Put the variables in a .env file beside this one, and a proxy with TLS before port 4700.
services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes: ['database:/var/lib/postgresql/data']
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U postgres
      interval: 5s

  server:
    build: { context: .., dockerfile: deploy/Dockerfile, target: server }
    restart: unless-stopped
    init: true
    command:
      - serve
      - --host=0.0.0.0
      - --public-url=${PUBLIC_URL:?},http://server:4700
      - --storage=${STORAGE:?such as s3://reins}
    environment:
      REINS_DATABASE_URL: postgres://postgres:${DATABASE_PASSWORD}@database/postgres
      REINS_TOKEN: ${REINS_TOKEN:?}
      REINS_SECRET_KEY: ${REINS_SECRET_KEY:?}
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
      AWS_REGION:
      AWS_ENDPOINT_URL:
    ports: ['127.0.0.1:4700:4700']
    depends_on:
      database: { condition: service_healthy }

  worker:
    build: { context: .., dockerfile: deploy/Dockerfile, target: worker }
    restart: unless-stopped
    init: true
    command: [worker, '--server-url=http://server:4700']
    environment:
      REINS_TOKEN: ${REINS_TOKEN}
    shm_size: 1gb
    stop_grace_period: 10m
    deploy: { replicas: 2 }

volumes:
  database:
