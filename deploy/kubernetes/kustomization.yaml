# Run make-secrets.sh first. docs/deployment.md has the rest.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: vix

resources:
  - namespace.yaml
  - server.yaml
  - workers.yaml

# Needs KEDA and the Prometheus Operator. Without it, scale the workers by hand.
components:
  - autoscaling

# Use a tag that never moves: a worker of another build than the server's gets no job.
images:
  - {name: vix, newName: registry.example.com/vix, newTag: 0.1.0}

generatorOptions:
  disableNameSuffixHash: true
secretGenerator:
  - name: vix-server
    files: [secrets/server/tls/certificate.pem, secrets/server/tls/key.pem, secrets/server/tokens.json]
  - name: vix-worker
    files: [secrets/certificate.pem, secrets/worker.token]
  - name: vix-monitor
    files: [secrets/certificate.pem, secrets/monitor.token]
