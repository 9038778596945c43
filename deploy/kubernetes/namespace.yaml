apiVersion: v1
kind: Namespace
metadata:
  name: vix
  labels:
    pod-security.kubernetes.io/enforce: restricted
