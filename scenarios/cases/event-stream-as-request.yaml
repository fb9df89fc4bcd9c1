# A sound event stream, which is asked for as if it were an ordinary reply.
# flags: --path /events --lag 3s --request-timeout 2s
# project: nightly
# verdict: inconclusive
# cause: unhealthy-baseline
# says: event stream: add --protocol sse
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
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          command:
            - node
            - -e
            - |
              const streams = new Set();
              const server = http.createServer((req, res) => {
                if (req.url !== '/events') return res.end();
                res.writeHead(200, { 'content-type': 'text/event-stream', connection: 'close' }).write('data: hello\n\n');
                streams.add(res.on('close', () => streams.delete(res)));
              }).listen(8080);
              process.on('SIGTERM', () => {
                server.close(() => process.exit(0));
                for (const stream of streams) stream.end();
              });
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
