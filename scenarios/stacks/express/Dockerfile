FROM node:24-slim AS build
WORKDIR /out
COPY package.json .
RUN npm install --ignore-scripts

FROM node:24-slim
COPY --from=build /out /app
COPY server.js /app/
USER 1000:1000
EXPOSE 8080
CMD ["node", "/app/server.js"]
