# yaml-language-server: $schema=../../scenario.schema.json
# Each protocol on a server that says goodbye, and on the same server when it just exits.
name: http2
target: { manifests: [http2.yaml] }
faults: [deletePod]
lag: 2s
---
name: http2-cut
target:
  manifests: [http2.yaml]
  patch: { spec: { template: { spec: { containers: [{ name: app, env: [{ name: ABRUPT, value: "1" }] }] } } } }
faults: [deletePod]
lag: 2s
expect: { cause: requests-cut }
---
name: grpc
target: { manifests: [grpc.yaml] }
faults: [deletePod]
lag: 2s
---
name: grpc-cut
target:
  manifests: [grpc.yaml]
  patch: { spec: { template: { spec: { containers: [{ name: app, env: [{ name: ABRUPT, value: "1" }] }] } } } }
faults: [deletePod]
lag: 2s
expect: { cause: requests-cut }
---
name: websocket
target: { manifests: [websocket.yaml] }
traffic: [{ protocol: websocket }]
faults: [deletePod]
lag: 2s
---
name: websocket-cut
target:
  manifests: [websocket.yaml]
  patch: { spec: { template: { spec: { containers: [{ name: app, env: [{ name: ABRUPT, value: "1" }] }] } } } }
traffic: [{ protocol: websocket }]
faults: [deletePod]
lag: 2s
expect: { cause: requests-cut }
---
name: sse
target: { manifests: [sse.yaml] }
traffic: [{ protocol: sse, path: /events }]
faults: [deletePod]
lag: 2s
---
name: sse-cut
target:
  manifests: [sse.yaml]
  patch: { spec: { template: { spec: { containers: [{ name: app, env: [{ name: ABRUPT, value: "1" }] }] } } } }
traffic: [{ protocol: sse, path: /events }]
faults: [deletePod]
lag: 2s
expect: { cause: requests-cut }
---
name: grpc-method
target: { manifests: [grpc.yaml] }
traffic: [{ proto: orders.proto, path: /shop.Orders/Get, body: { id: A-1 } }]
faults: [deletePod]
lag: 2s
