# A Job that makes the Secret `made-later`, a few seconds after the pods first ask for it.
apiVersion: batch/v1
kind: Job
metadata: { name: make-secret }
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: maker
      containers:
        - name: make
          image: lab/workbench:1
          command:
            - sh
            - -c
            - |
              sleep 4; cd /var/run/secrets/kubernetes.io/serviceaccount
              curl -f --cacert ca.crt --oauth2-bearer "$(cat token)" --json '{ "metadata": { "name": "made-later" } }' \
                "https://$KUBERNETES_SERVICE_HOST/api/v1/namespaces/$(cat namespace)/secrets"
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: maker }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: maker }
rules: [{ apiGroups: [''], resources: [secrets], verbs: [create] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: maker }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: maker }
subjects: [{ kind: ServiceAccount, name: maker }]
