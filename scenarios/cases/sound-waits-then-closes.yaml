# Twin of waits-then-exits: it closes the server after the wait.
# project: nightly
# verdict: pass
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      terminationGracePeriodSeconds: 15
      containers:
        - name: app
          image: lab/node:24
          readinessProbe: { httpGet: { path: /ready, port: 8080 }, periodSeconds: 1, timeoutSeconds: 3 }
          command:
            - node
            - -e
            - |
              const server = http.createServer((req, res) => res.end('ok')).listen(8080);
              process.on('SIGTERM', () => setTimeout(() => server.close(() => process.exit(0)), 6000));
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
