apiVersion: apps/v1
kind: Deployment
metadata:
  name: eventwire-flower
spec:
  selector:
    matchLabels: {app: eventwire-flower}
  template:
    metadata:
      labels: {app: eventwire-flower}
    spec:
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      automountServiceAccountToken: false
      enableServiceLinks: false  # a Service named eventwire would set EVENTWIRE_PORT
      volumes: [{name: scratch, emptyDir: {}}]
      containers:
        - name: flower
          image: eventwire
          args: [flower, --flower-host, 0.0.0.0]
          envFrom:
            - configMapRef: {name: eventwire}
            - secretRef: {name: eventwire}
            - secretRef: {name: eventwire-access}
          ports: [{name: http, containerPort: 5555}]
          readinessProbe:
            httpGet: {path: /healthcheck, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthcheck, port: http}
            initialDelaySeconds: 60
            timeoutSeconds: 10
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp, subPath: tmp}
---
apiVersion: v1
kind: Service
metadata:
  name: eventwire-flower
spec:
  selector: {app: eventwire-flower}
  ports: [{name: http, port: 5555, targetPort: http}]
