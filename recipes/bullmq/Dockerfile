FROM node:24-slim AS build
WORKDIR /out
COPY package.json .
RUN npm install --omit=dev

FROM node:24-slim
COPY --from=build /out /app
COPY worker.js /app/
CMD ["node", "/app/worker.js"]
