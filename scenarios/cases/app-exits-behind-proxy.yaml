# nginx drains on SIGQUIT, and the application behind it exits at once at the same time.
# project: nightly
# verdict: fail|inconclusive
# cause: missing-evidence|routing-lag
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
          readinessProbe: { tcpSocket: { port: 3000 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          command:
            - node
            - -e
            - |
              const server = http.createServer((req, res) => res.end('ok')).listen(3000);
              process.on('SIGTERM', () => process.exit(0));
        - name: proxy
          image: lab/workbench:1
          ports: [{ containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: 8080 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          command:
            - sh
            - -c
            - |
              echo 'daemon off; events {} http { access_log off; server { listen 8080; location / { proxy_pass http://127.0.0.1:3000; } } }' >/tmp/nginx.conf
              nginx -c /tmp/nginx.conf &
              trap 'kill -QUIT $!; wait $!; exit 0' TERM
              wait
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
