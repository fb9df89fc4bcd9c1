# A control of `no502 certify`. Outlasts the lag, and then exits with requests in flight, which must be seen cut.
apiVersion: apps/v1
kind: Deployment
metadata: { name: control }
spec:
  replicas: 2
  selector: { matchLabels: { app: control } }
  template:
    metadata: { labels: { app: control } }
    spec:
      terminationGracePeriodSeconds: 10
      securityContext: { runAsNonRoot: true, runAsUser: 65532, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: app
          image: node:24-slim
          command:
            - node
            - -e
            - http.createServer((_, reply) => setTimeout(() => reply.end(), 200)).listen(8080); process.on('SIGTERM', () => process.exit(0))
          lifecycle: { preStop: { exec: { command: [sleep, '4'] } } }
          readinessProbe: { httpGet: { path: /, port: 8080 }, periodSeconds: 1, timeoutSeconds: 3 }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
---
apiVersion: v1
kind: Service
metadata: { name: control }
spec:
  selector: { app: control }
  ports: [{ port: 8080 }]
