apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 2
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: app
          image: node:24-slim
          command:
            - node
            - -e
            - |
              const server = http.createServer((request, reply) => reply.end()).listen(8080);
              process.on('SIGTERM', () => {
                server.prependListener('request', (_, reply) => reply.setHeader('connection', 'close'));
                setTimeout(() => server.close(() => process.exit(0)), 1000);
              });
          readinessProbe: { httpGet: { path: /, port: 8080 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 8080 }]
