# Answers stream for 6 s. The grace period has room, but gunicorn's own --graceful-timeout ends them after 2 s.
# flags: --path /chat --lag 3s --rate 9
# project: nightly
# verdict: fail
# cause: requests-cut
# says: graceful-timeout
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
      terminationGracePeriodSeconds: 20
      containers:
        - name: app
          image: lab/workbench:1
          command: [gunicorn, --chdir, /app, --bind, ':8080', --threads, '100', --graceful-timeout, '2', 'app:app']
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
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
  app.py: |
    import time
    def tokens():
        for _ in range(12):
            yield b'token '
            time.sleep(0.5)
    def app(environ, start):
        start('200 OK', [('Content-Type', 'text/plain')])
        return tokens() if environ['PATH_INFO'] == '/chat' else [b'done']
