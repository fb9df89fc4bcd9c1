# A worker with no Service, in a shell loop.
# flags: --lag 2s
# project: nightly
# verdict: fail
# cause: signal-ignored
# says: trap
apiVersion: apps/v1
kind: Deployment
metadata: { name: worker }
spec:
  replicas: 1
  selector: { matchLabels: { app: worker } }
  template:
    metadata: { labels: { app: worker } }
    spec:
      terminationGracePeriodSeconds: 4
      containers:
        - name: worker
          image: lab/workbench:1
          command: [sh, -c, "while true; do echo working; sleep 1; done"]
