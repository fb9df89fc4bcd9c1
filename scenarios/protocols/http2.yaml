# HTTP/2 with no TLS. It says GOAWAY, and finishes its streams. With ABRUPT set, it just exits.
apiVersion: apps/v1
kind: Deployment
metadata: { name: http2 }
spec:
  replicas: 2
  selector: { matchLabels: { app: http2 } }
  template:
    metadata: { labels: { app: http2 } }
    spec:
      terminationGracePeriodSeconds: 15
      containers:
        - name: app
          image: lab/node:24
          command: [node, /srv/server.js]
          ports: [{ containerPort: 3000 }]
          readinessProbe: { tcpSocket: { port: 3000 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
          volumeMounts: [{ name: files, mountPath: /srv }]
      volumes: [{ name: files, configMap: { name: http2 } }]
---
apiVersion: v1
kind: Service
metadata: { name: http2 }
spec:
  selector: { app: http2 }
  ports: [{ appProtocol: kubernetes.io/h2c, port: 3000 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: http2 }
data:
  server.js: |
    const server = require('node:http2').createServer().listen(3000);
    server.on('stream', (stream) => {
      stream.on('error', () => {}).resume();
      setTimeout(() => {
        if (stream.destroyed) return;
        stream.respond({ ':status': 200 });
        stream.end('done');
      }, 100);
    });
    process.on('SIGTERM', () => {
      if (process.env.ABRUPT) process.exit(0);
      server.close(() => process.exit(0));
    });
