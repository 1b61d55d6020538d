apiVersion: apps/v1
kind: Deployment
metadata:
  name: eventwire-worker
spec:
  selector:
    matchLabels: {app: eventwire-worker}
  template:
    metadata:
      labels: {app: eventwire-worker}
    spec:
      terminationGracePeriodSeconds: 200  # longer than a model call may take
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      automountServiceAccountToken: false
      enableServiceLinks: false  # a Service named eventwire would set EVENTWIRE_PORT
      volumes: [{name: scratch, emptyDir: {}}]
      containers:
        - name: worker
          image: eventwire
          args: [worker]
          envFrom:
            - configMapRef: {name: eventwire}
            - secretRef: {name: eventwire}
            - secretRef: {name: eventwire-model}
          ports: [{name: metrics, containerPort: 9400}]
          readinessProbe:
            httpGet: {path: /health, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /live, port: metrics}
            initialDelaySeconds: 60
            timeoutSeconds: 10
          resources:
            requests: {cpu: 250m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp, subPath: tmp}
            - {name: scratch, mountPath: /home/eventwire/.cache, subPath: cache}
