# Drains two ports for users. A third is for metrics, and a fourth speaks a protocol of its own.
# project: nightly
# verdict: pass
# says: port metrics.*port peers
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
              let draining = false;
              const answer = (status) => (req, res) => res.writeHead(status, draining ? { connection: 'close' } : {}).end();
              const servers = [http.createServer(answer(200)).listen(8080), http.createServer(answer(401)).listen(8081)];
              net.createServer((socket) => socket.on('error', () => {}).end('+PONG\r\n')).listen(7000);
              process.on('SIGTERM', async () => {
                draining = true;
                await require('node:timers/promises').setTimeout(1000);
                await Promise.all(servers.map((server) => events.once(server.close(), 'close')));
                process.exit(0);
              });
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports:
    - { name: http, port: 80, targetPort: 8080 }
    - { name: partner, port: 81, targetPort: 8081 }
    - { name: metrics, port: 9090 }
    - { name: peers, port: 7000 }
