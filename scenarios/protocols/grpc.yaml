# gRPC that answers SERVING to every method. It says GOAWAY, and finishes its calls. With ABRUPT set, it just exits.
apiVersion: apps/v1
kind: Deployment
metadata: { name: grpc }
spec:
  replicas: 2
  selector: { matchLabels: { app: grpc } }
  template:
    metadata: { labels: { app: grpc } }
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
      volumes: [{ name: files, configMap: { name: grpc } }]
---
apiVersion: v1
kind: Service
metadata: { name: grpc }
spec:
  selector: { app: grpc }
  ports: [{ name: grpc, port: 3000 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: grpc }
data:
  server.js: |
    const server = require('node:http2').createServer().listen(3000);
    server.on('stream', (stream) => {
      stream.on('error', () => {}).resume();
      setTimeout(() => {
        if (stream.destroyed) return;
        stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true });
        stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': 0 }));
        stream.end(Buffer.from([0, 0, 0, 0, 2, 8, 1]));
      }, 100);
    });
    process.on('SIGTERM', () => {
      if (process.env.ABRUPT) process.exit(0);
      server.close(() => process.exit(0));
    });
