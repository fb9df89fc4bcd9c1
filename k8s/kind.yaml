# The cluster that no502 starts. `--nodes N` adds workers to it.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
  - role: control-plane
kubeadmConfigPatches:
  # One control plane needs no election, and a cluster that is thrown away needs no fsync.
  - |
    kind: ClusterConfiguration
    controllerManager:
      extraArgs: { leader-elect: "false", kube-api-qps: "200", kube-api-burst: "400" }
    scheduler:
      extraArgs: { leader-elect: "false" }
    etcd:
      local:
        extraArgs: { unsafe-no-fsync: "true" }
