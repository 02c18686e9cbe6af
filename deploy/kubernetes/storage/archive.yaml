# Match pods write it and every gateway reads it, so its storage class must be a shared one.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: archive
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 20Gi }
