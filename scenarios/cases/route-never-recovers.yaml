# A sound service, behind an nginx that resolves its pods' addresses once, as it starts.
# flags: --workload web --service web --url http://front --lag 3s --ready-timeout 20s
# project: nightly
# verdict: fail
# cause: routing-lag
# says: never recovered(?![^]*sleep)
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
              const server = http.createServer((req, res) => setTimeout(() => res.end('ok'), 200)).listen(8080);
              process.on('SIGTERM', () => {
                server.prependListener('request', (_, reply) => reply.setHeader('connection', 'close'));
                setTimeout(() => server.close(() => process.exit(0)), 1000);
              });
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
---
apiVersion: v1
kind: Service
metadata: { name: web-pods }
spec:
  clusterIP: None
  selector: { app: web }
  ports: [{ port: 8080 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: front }
spec:
  selector: { matchLabels: { app: front } }
  template:
    metadata: { labels: { app: front } }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: nginx
          image: lab/workbench:1
          command:
            - sh
            - -c
            - |
              echo 'daemon off; events {} http { access_log off; server { listen 8080; location / { proxy_connect_timeout 1s; proxy_pass http://web-pods:8080; } } }' >/tmp/nginx.conf
              until nginx -c /tmp/nginx.conf; do sleep 1; done
---
apiVersion: v1
kind: Service
metadata: { name: front }
spec:
  selector: { app: front }
  ports: [{ port: 80, targetPort: 8080 }]
