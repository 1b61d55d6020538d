apiVersion: apps/v1
kind: Deployment
metadata:
  name: eventwire-scheduler
spec:
  strategy: {type: Recreate}  # an older release cannot work beside one that has migrated the store
  selector:
    matchLabels: {app: eventwire-scheduler}
  template:
    metadata:
      labels: {app: eventwire-scheduler}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9400"}
    spec:
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      automountServiceAccountToken: false
      enableServiceLinks: false  # a Service named eventwire would set EVENTWIRE_PORT
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: schemas, configMap: {name: eventwire-schemas, optional: true}}
      containers:
        - name: scheduler
          image: eventwire
          args: [scheduler]
          envFrom:
            - configMapRef: {name: eventwire}
            - secretRef: {name: eventwire}
          ports: [{name: metrics, containerPort: 9400}]
          readinessProbe:
            httpGet: {path: /health, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /live, port: metrics}
            initialDelaySeconds: 60
            timeoutSeconds: 10
          resources:
            requests: {cpu: 50m, memory: 192Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp, subPath: tmp}
            - {name: schemas, mountPath: /home/eventwire/schemas, readOnly: true}
