apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: wordle
          volumeMounts:
            - { name: archive, mountPath: /archive }
      volumes:
        - name: archive
          persistentVolumeClaim: { claimName: archive }
