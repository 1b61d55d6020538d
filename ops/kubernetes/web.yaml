apiVersion: apps/v1
kind: Deployment
metadata:
  name: eventwire-web
spec:
  strategy: {type: Recreate}  # an older release cannot work beside one that has migrated the store
  selector:
    matchLabels: {app: eventwire-web}
  template:
    metadata:
      labels: {app: eventwire-web}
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
        - name: web
          image: eventwire
          args: [serve, --host, 0.0.0.0]
          envFrom:
            - configMapRef: {name: eventwire}
            - secretRef: {name: eventwire}
            - secretRef: {name: eventwire-access}
            - secretRef: {name: eventwire-alerts, optional: true}
          ports: [{name: http, containerPort: 8000}]
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            tcpSocket: {port: http}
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
            - {name: schemas, mountPath: /home/eventwire/schemas, readOnly: true}
---
apiVersion: v1
kind: Service
metadata:
  name: eventwire-web
spec:
  selector: {app: eventwire-web}
  ports: [{name: http, port: 8000, targetPort: http}]
