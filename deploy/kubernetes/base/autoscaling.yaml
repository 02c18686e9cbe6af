# The target is half a core a pod, so that one of two can carry the other's load.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: gateway }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 500m }
    # With a custom metrics adapter, scale on sockets too:
    # - type: Pods
    #   pods:
    #     metric: { name: wordle_sockets }
    #     target: { type: AverageValue, averageValue: "8000" }
  # Slowly down: every player on a removed gateway has to reconnect.
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - { type: Pods, value: 1, periodSeconds: 300 }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: match
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: match }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 500m }
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - { type: Pods, value: 1, periodSeconds: 300 }
