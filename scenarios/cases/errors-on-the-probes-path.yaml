# The probe is GET /, and the API is POST /. The pool closes on the signal, so POSTs get 500 while it drains.
# flags: --path / --body pay --lag 3s
# project: nightly
# verdict: fail
# cause: errors-while-draining
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      terminationGracePeriodSeconds: 12
      containers:
      - name: app
        image: lab/node:24
        command:
        - node
        - -e
        - |
          const http = require('node:http');
          let draining = false;
          const server = http.createServer((req, res) => {
            const reply = (status, body = 'done') => {
              if (draining) res.setHeader('connection', 'close');
              res.statusCode = status;
              res.end(body);
            };
            if (req.url === '/ready') return reply(200);
            if (req.method === 'GET') return reply(200);
            req.resume();
            setTimeout(() => reply(draining ? 500 : 200), 200);
          });
          server.listen(8080);
          process.on('SIGTERM', () => {
            draining = true;
            setTimeout(() => server.close(() => process.exit(0)), 1000);
          });
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /
            port: http
          periodSeconds: 1
          timeoutSeconds: 3
        lifecycle:
          preStop:
            sleep:
              seconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    app: web
  ports:
  - port: 80
    targetPort: http
