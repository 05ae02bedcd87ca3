# From the repository's top: docker build -f deploy/Dockerfile --target server .
FROM node:24-bookworm AS package
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm pack --ignore-scripts --pack-destination /tmp

FROM node:24-bookworm-slim AS server
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git openssh-client && rm -rf /var/lib/apt/lists/*
COPY --from=package /tmp/reins-*.tgz /tmp/
RUN npm install --global --ignore-scripts /tmp/reins-*.tgz
USER node
ENTRYPOINT ["reins"]

FROM server AS worker
USER root
RUN apt-get update && apt-get install -y --no-install-recommends chromium chromium-headless-shell ffmpeg fonts-noto && rm -rf /var/lib/apt/lists/*
USER node
