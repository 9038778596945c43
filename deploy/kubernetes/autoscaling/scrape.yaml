apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: vix
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: vixserver}
  endpoints:
    - port: https
      scheme: https
      path: /metrics
      interval: 15s
      authorization:
        credentials: {name: vix-monitor, key: monitor.token}
      tlsConfig:
        serverName: vix
        ca:
          secret: {name: vix-monitor, key: certificate.pem}
