# Drains well, but closes a connection after 2 s idle, where a balancer keeps it for 60 s. A POST that meets the close is a 502.
# flags: -X POST --path /task --lag 3s
# project: nightly
# verdict: pass
# says: idle timeout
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
      terminationGracePeriodSeconds: 12
      containers:
        - name: app
          image: lab/node:24
          command: [node, /app/server.js]
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          volumeMounts: [{ name: app, mountPath: /app }]
      volumes: [{ name: app, configMap: { name: web } }]
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: http }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: web }
data:
  server.js: |
    const http = require('node:http');
    let draining = false;
    const server = http.createServer((req, res) => {
      const reply = (status, body = 'done') => {
        if (draining) res.setHeader('connection', 'close');
        res.statusCode = status;
        res.end(body);
      };
      req.resume();
      if (req.url !== '/task') return reply(200);
      setTimeout(() => reply(200), 200);
    });
    server.keepAliveTimeout = 1000; // Node adds a second
    server.listen(8080);
    process.on('SIGTERM', () => {
      draining = true;
      setTimeout(() => server.close(() => process.exit(0)), 1000);
    });
