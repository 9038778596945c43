apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: vixworker
spec:
  scaleTargetRef:
    name: vixworker
  # With 0, the first job after a lull waits for a scrape and then for a pod.
  minReplicaCount: 1
  maxReplicaCount: 50
  pollingInterval: 15
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        # One worker for each run or scan that waits, and for each run in progress.
        query: max(vix_wanted_workers{namespace="vix"})
        threshold: "1"
        # A server that restarts is not an empty queue.
        ignoreNullValues: "false"
