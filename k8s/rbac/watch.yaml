# All that `no502 watch service/NAME --namespace NAMESPACE --context CONTEXT` needs. It can change no workload, and delete
# nothing but its own agent. Apply it in that namespace, and bind it to whoever runs no502. Your deploy command has its own rights.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: no502-watch
rules:
  - { apiGroups: [""], resources: [pods, services], verbs: [get, list, watch] }
  - { apiGroups: [""], resources: [events], verbs: [list, watch] }
  - { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch] }
  # For the words that show a shutdown, and for the lag that the Ingress implies. A watch works without both.
  - { apiGroups: [""], resources: [pods/log], verbs: [get] }
  - { apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [list] }
  # The agent, its code, and the note that `no502 cleanup` follows. RBAC cannot tie `create` to a name.
  - { apiGroups: [""], resources: [pods, configmaps], verbs: [create] }
  - { apiGroups: [""], resources: [configmaps], verbs: [list] }
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
    resourceNames: &agents [no502-agent-watch-1-0, no502-agent-watch-2-0, no502-agent-watch-3-0]
  - { apiGroups: [""], resources: [pods/portforward], verbs: [get, create], resourceNames: *agents }
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [delete]
    resourceNames:
      [no502-agent-watch-1, no502-agent-watch-2, no502-agent-watch-3, no502-undo-watch-1, no502-undo-watch-2, no502-undo-watch-3]
