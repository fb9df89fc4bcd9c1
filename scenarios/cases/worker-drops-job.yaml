# A queue worker with no Service dies on the signal, as it would under an init, in the middle of a 3 s job.
# project: nightly
# verdict: pass|inconclusive
# says: ledger
apiVersion: apps/v1
kind: Deployment
metadata: { name: worker }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: worker } }
  template:
    metadata: { labels: { app: worker } }
    spec:
      terminationGracePeriodSeconds: 12
      containers:
        - name: app
          image: lab/node:24
          command: [node, /app/server.js]
          volumeMounts: [{ name: app, mountPath: /app }]
      volumes: [{ name: app, configMap: { name: worker } }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: worker }
data:
  server.js: |
    process.on('SIGTERM', () => process.exit(143));
    (async () => {
      for (let job = 1; ; job++) {
        console.log(`job ${job} claimed`);
        await new Promise((done) => setTimeout(done, 3000));
        console.log(`job ${job} finished`);
      }
    })();
