# On the signal it aborts the requests in flight, and tells them so in the body of a 200.
# flags: --path /task --lag 3s --expect-body answer
# project: nightly
# verdict: fail
# cause: errors-while-draining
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
    const running = new Set();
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
      const abort = () => reply(200, '{"errors":[{"message":"shutting down"}]}');
      if (draining) return abort();
      running.add(abort);
      setTimeout(() => running.delete(abort) && reply(200, '{"data":{"answer":42}}'), 300);
    });
    server.listen(8080);
    process.on('SIGTERM', () => {
      draining = true;
      console.log(`aborting ${running.size} requests`);
      for (const abort of running) abort();
      running.clear();
      setTimeout(() => server.close(() => process.exit(0)), 1000);
    });
