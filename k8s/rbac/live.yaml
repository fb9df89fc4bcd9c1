# The least that `no502 verify deployment/NAME --namespace NAMESPACE --context CONTEXT` needs.
# Apply it in that namespace, and bind it to whoever runs no502.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: no502
rules:
  - { apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [get, patch] }
  - { apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, delete] }
  - { apiGroups: [""], resources: [pods/log], verbs: [get] }
  # The link to the agent. From Kubernetes 1.35 a WebSocket needs `create` too.
  - { apiGroups: [""], resources: [pods/portforward], verbs: [get, create] }
  # The agent's code, and the note that `no502 cleanup` lists and follows.
  - { apiGroups: [""], resources: [configmaps], verbs: [create, delete, list] }
  - { apiGroups: [""], resources: [events], verbs: [list, watch] }
  - { apiGroups: [""], resources: [services], verbs: [get, list] }
  - { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch] }
  # So that an autoscaler's replicas are left to it, and the lag follows the Ingress.
  - { apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list] }
  - { apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [list] }
  # For `cleanup`, which reads an old probe, hook or `env` from the workload's history, since no502 stores none.
  - { apiGroups: [apps], resources: [replicasets, controllerrevisions], verbs: [get] }
  # For --agent-label, to make sure that no controller would take the agent for a pod of its own.
  - { apiGroups: [apps], resources: [deployments, replicasets, statefulsets, daemonsets], verbs: [list] }
  - { apiGroups: [batch], resources: [jobs], verbs: [list] }
  - { apiGroups: [""], resources: [replicationcontrollers], verbs: [list] }
  # For the faults `evict` and `randomMix`, and for `certify`.
  - { apiGroups: [""], resources: [pods/eviction], verbs: [create] }
