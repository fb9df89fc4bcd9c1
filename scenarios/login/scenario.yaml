target: { manifests: [service.yaml] }
login: { path: /login, body: { user: test, password: "${PASSWORD}" } }
traffic:
  - { path: /orders, headers: { authorization: "Bearer {{login.token}}", cookie: "{{cookies}}" } }
lag: 3s
