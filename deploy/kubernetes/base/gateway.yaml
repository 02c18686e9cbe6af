# A process uses one core at most. There is no CPU limit, since throttling would stall every
# player on it. The autoscaler owns `replicas`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: gateway }
  template:
    metadata:
      labels: { app.kubernetes.io/component: gateway }
    spec:
      containers:
        - name: wordle
          args: [serve, gateway]
          ports:
            - { name: http, containerPort: 8080 }
          # The ingress drops this pod first, so that the players it sends away land on another.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
