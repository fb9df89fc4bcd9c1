# The least that `no502 verify MANIFESTS --context CONTEXT` needs. Each run makes a namespace of its own, so this is
# bound with a ClusterRoleBinding. Add `create` for any other kind that your manifests hold.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: no502
rules:
  - { apiGroups: [""], resources: [namespaces], verbs: [get, list, create, delete] }
  - { apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [get, create, patch] }
  - { apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, delete, deletecollection] }
  - { apiGroups: [""], resources: [pods/log], verbs: [get] }
  - { apiGroups: [""], resources: [pods/portforward], verbs: [get, create] }
  - { apiGroups: [""], resources: [pods/eviction], verbs: [create] }
  - { apiGroups: [""], resources: [configmaps], verbs: [create, delete, list] }
  - { apiGroups: [""], resources: [events], verbs: [list, watch] }
  - { apiGroups: [""], resources: [services, serviceaccounts], verbs: [get, create] }
  - { apiGroups: [""], resources: [secrets], verbs: [create] }
  - { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch] }
  - { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [create] }
