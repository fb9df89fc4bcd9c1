# Answers stream for 14 s and the server would wait for them, but the grace period leaves 5 s after the sleep.
# flags: --path /chat --lag 3s
# project: nightly
# verdict: fail|inconclusive
# cause: grace-exceeded|unhealthy-baseline
# says: terminationGracePeriodSeconds|--request-timeout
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
      terminationGracePeriodSeconds: 10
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
      if (req.url !== '/chat') return reply(200);
      if (draining) res.setHeader('connection', 'close');
      res.write('token ');
      const tokens = setInterval(() => res.write('token '), 1000);
      setTimeout(() => res.end(), 14000);
      res.on('close', () => clearInterval(tokens));
    });
    server.listen(8080);
    process.on('SIGTERM', () => {
      draining = true;
      setTimeout(() => server.close(() => process.exit(0)), 1000);
    });
