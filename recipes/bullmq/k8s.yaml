apiVersion: apps/v1
kind: Deployment
metadata: { name: mailer }
spec:
  replicas: 2
  selector: { matchLabels: { app: mailer } }
  template:
    metadata: { labels: { app: mailer } }
    spec:
      # Longer than the longest job. Nothing is routed to a worker, so it needs no preStop sleep.
      terminationGracePeriodSeconds: 60
      containers:
        - name: app
          image: no502-recipe-bullmq:1
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: valkey }
spec:
  selector: { matchLabels: { app: valkey } }
  template:
    metadata: { labels: { app: valkey } }
    spec:
      containers:
        - name: valkey
          image: valkey/valkey:8
          command: [valkey-server, --protected-mode, "no", --save, ""]
          ports: [{ containerPort: 6379 }]
---
apiVersion: v1
kind: Service
metadata: { name: valkey }
spec: { selector: { app: valkey }, ports: [{ port: 6379 }] }
