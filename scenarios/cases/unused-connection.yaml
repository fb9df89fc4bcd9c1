# As sound-node, but server.close() waits for a connection that has never sent a request, as a proxy's spare one has not.
# flags: --path /task --lag 3s
# verdict: fail
# cause: grace-exceeded
# says: 1 connection open.*never used
# project: nightly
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
        - /app/server.js
        ports:
        - name: http
          containerPort: 8080
        volumeMounts:
        - name: app
          mountPath: /app
        readinessProbe:
          httpGet:
            path: /ready
            port: http
          periodSeconds: 1
          timeoutSeconds: 3
        lifecycle:
          preStop:
            sleep:
              seconds: 5
      volumes:
      - name: app
        configMap:
          name: web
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
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  server.js: |
    const http = require('node:http');
    let draining = false;
    const server = http.createServer((req, res) => {
      const reply = (status) => {
        if (draining) res.setHeader('connection', 'close');
        res.statusCode = status;
        res.end('done');
      };
      if (req.url !== '/task') return reply(200);
      setTimeout(() => reply(200), 200);
    });
    server.listen(8080, () => require('node:net').connect(8080, '127.0.0.1'));
    process.on('SIGTERM', () => {
      draining = true;
      setTimeout(() => server.close(() => process.exit(0)), 1000);
    });
