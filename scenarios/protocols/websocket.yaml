# A WebSocket server that sends each client a close frame. With ABRUPT set, it just exits.
apiVersion: apps/v1
kind: Deployment
metadata: { name: websocket }
spec:
  replicas: 2
  selector: { matchLabels: { app: websocket } }
  template:
    metadata: { labels: { app: websocket } }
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
      volumes: [{ name: files, configMap: { name: websocket } }]
---
apiVersion: v1
kind: Service
metadata: { name: websocket }
spec:
  selector: { app: websocket }
  ports: [{ port: 3000 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: websocket }
data:
  server.js: |
    const sockets = new Set();
    const goingAway = Buffer.from([0x88, 2, 0x03, 0xe9]);
    const server = require('node:http').createServer((req, res) => res.end()).listen(3000);
    server.on('upgrade', (req, socket) => {
      const accept = require('node:crypto').hash('sha1', req.headers['sec-websocket-key'] + '258EAFA5-E914-47DA-95CA-C5AB0DC85B11', 'base64');
      socket.write(`HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => sockets.delete(socket));
      socket.on('data', (frame) => frame[0] === 0x88 && socket.writable && socket.end(goingAway));
    });
    process.on('SIGTERM', () => {
      if (process.env.ABRUPT) process.exit(0);
      for (const socket of sockets) socket.end(goingAway);
      server.close();
      setTimeout(() => process.exit(0), 1000);
    });
