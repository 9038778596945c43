# A worker serves no port and reconnects by itself, so it has no probe. The server notices one that hangs.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: vixworker
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: vixworker}
  # After an upgrade the old workers are of no use, so none is kept.
  strategy:
    rollingUpdate: {maxUnavailable: 100%}
  template:
    metadata:
      labels: {app.kubernetes.io/name: vixworker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 630
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: vix
          command:
            - vixworker
            - --server=vix:7700
            - --token-file=/etc/vix/worker/worker.token
            - --ca=/etc/vix/worker/certificate.pem
            - --name=$(POD)
            - --host=$(NODE)
            - --cache=/var/cache/vix/blobs
            - --cache-size=10GiB
            - --drain-timeout=600
            - --log-format=json
          env:
            - name: POD
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            # Second opinions go to another node, and it is a node that is set aside.
            - name: NODE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          # The worker reads these limits from its cgroup.
          resources:
            requests: {cpu: "4", memory: 8Gi, ephemeral-storage: 20Gi}
            limits: {cpu: "4", memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /var/cache/vix}
            - {name: credentials, mountPath: /etc/vix/worker, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: cache
          emptyDir: {sizeLimit: 20Gi}
        - name: credentials
          secret: {secretName: vix-worker, defaultMode: 0440}
        - name: tmp
          emptyDir: {}
