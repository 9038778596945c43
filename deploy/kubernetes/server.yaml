apiVersion: v1
kind: Service
metadata:
  name: vix
  labels: {app.kubernetes.io/name: vixserver}
spec:
  selector: {app.kubernetes.io/name: vixserver}
  ports:
    - {name: grpc, port: 7700, targetPort: grpc}
    - {name: https, port: 7701, targetPort: https}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: vixserver
spec:
  serviceName: vix
  replicas: 1  # A second would be a separate farm, with a queue and a cache of its own.
  selector:
    matchLabels: {app.kubernetes.io/name: vixserver}
  template:
    metadata:
      labels: {app.kubernetes.io/name: vixserver}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch  # Or each start would visit every blob.
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # The Secret only seeds the list of tokens, so that one revoked later stays revoked.
        - name: tokens
          image: vix
          command:
            - sh
            - -ec
            - |
              umask 077
              mkdir -p /var/lib/vix/data
              cd /var/lib/vix/data
              test -e tokens.json || { cp /etc/vix/server/tokens.json seed && sync seed && mv seed tokens.json; }
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 32Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/vix}
            - {name: credentials, mountPath: /etc/vix/server, readOnly: true}
      containers:
        - name: server
          image: vix
          command:
            - vixserver
            - --data=/var/lib/vix/data
            - --listen=0.0.0.0:7700
            - --http=0.0.0.0:7701
            - --tls-certificate=/etc/vix/server/certificate.pem
            - --tls-key=/etc/vix/server/key.pem
            - --require-token
            - --workers=0
            - --cache-size=80GiB
            - --log-format=json
          env:
            # For `kubectl exec vixserver-0 -- vixclient ...`.
            - {name: VIX_SERVER, value: "unix:/var/lib/vix/data/server.sock"}
          ports:
            - {name: grpc, containerPort: 7700}
            - {name: https, containerPort: 7701}
          startupProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/vix}
            - {name: credentials, mountPath: /etc/vix/server, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: credentials
          secret: {secretName: vix-server, defaultMode: 0440}
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    # The storage class must give a block device with a local file system: the server refuses NFS.
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
