# Python's own server, which keeps no connection open, with a handler that just exits.
# project: nightly
# verdict: inconclusive
# cause: missing-evidence
# says: --path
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
          image: lab/workbench:1
          readinessProbe: { httpGet: { path: /ready, port: 8080 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          command:
            - python3
            - -c
            - |
              import os, signal
              from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
              class Handler(BaseHTTPRequestHandler):
                  def do_GET(self):
                      self.send_response(200)
                      self.end_headers()
                  def log_message(self, *_): pass
              signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
              ThreadingHTTPServer.request_queue_size = 512
              ThreadingHTTPServer(('', 8080), Handler).serve_forever()
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
