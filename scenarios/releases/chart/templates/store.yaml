# Stands in for a database: it holds the names of its columns.
apiVersion: apps/v1
kind: Deployment
metadata: { name: store }
spec:
  replicas: 1
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: store } }
  template:
    metadata: { labels: { app: store } }
    spec:
      terminationGracePeriodSeconds: 12
      containers:
        - name: app
          image: lab/node:24
          command:
            - node
            - -e
            - |
              let columns = 'name';
              http.createServer({ keepAliveTimeout: 600000 }, ({ url }, res) => res.end((columns = url.slice(1) || columns))).listen(5432);
              process.on('SIGTERM', () => process.exit(0));
          ports: [{ name: db, containerPort: 5432 }]
---
apiVersion: v1
kind: Service
metadata: { name: store }
spec: { selector: { app: store }, ports: [{ port: 5432, targetPort: db }] }
