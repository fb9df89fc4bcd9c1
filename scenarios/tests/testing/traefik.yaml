# A real ingress controller for the run's own namespace, at http://traefik, in front of the Service `web`.
apiVersion: apps/v1
kind: Deployment
metadata: { name: traefik }
spec:
  selector: { matchLabels: { app: traefik } }
  template:
    metadata: { labels: { app: traefik } }
    spec:
      serviceAccountName: traefik
      containers:
        - name: traefik
          image: traefik:v3
          env: [{ name: NAMESPACE, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }]
          args:
            - --entrypoints.web.address=:8000
            # Now and then Traefik dials a connection that it never uses. Kept for 90 s, that gets a plain Node server killed.
            - --serverstransport.forwardingtimeouts.idleconntimeout=4s
            - --global.checknewversion=false
            - --providers.kubernetesingress.namespaces=$(NAMESPACE)
            - --providers.kubernetesingress.disableclusterscoperesources=true
          readinessProbe: { tcpSocket: { port: 8000 }, periodSeconds: 1 }
          resources: { requests: { cpu: 50m } }
---
apiVersion: v1
kind: Service
metadata: { name: traefik }
spec: { selector: { app: traefik }, ports: [{ port: 80, targetPort: 8000 }] }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  rules: [{ http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }] } }]
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: traefik }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: traefik }
rules:
  - { apiGroups: ["", discovery.k8s.io, networking.k8s.io], resources: [services, secrets, configmaps, endpointslices, ingresses], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: traefik }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: traefik }
subjects: [{ kind: ServiceAccount, name: traefik }]
