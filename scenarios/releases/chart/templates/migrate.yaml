apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: { helm.sh/hook: pre-upgrade }
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: lab/workbench:1
          command: [curl, -f, 'store:5432/{{ .Values.columns }}']
