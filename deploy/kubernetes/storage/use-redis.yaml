apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: wordle
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: wordle, key: REDIS_PASSWORD }
            - name: WORDLE_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@redis:6379
