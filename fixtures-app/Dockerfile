ARG NODE_IMAGE=node:24-slim
FROM ${NODE_IMAGE}
COPY app /app
# Numeric, so that the kubelet can check runAsNonRoot.
USER 1000:1000
EXPOSE 8080 9090
# The exec form makes Node PID 1. A shell or npm in front of it may not pass SIGTERM on.
CMD ["node", "/app/main.mjs"]
ARG VERSION
ENV APP_VERSION=${VERSION}
