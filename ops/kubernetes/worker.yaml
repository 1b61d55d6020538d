# Sized for the local model, which is the default. hosted-model/ resizes it for a model server.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: eventwire-worker
spec:
  strategy: {type: Recreate}  # an older release cannot work beside one that has migrated the store
  selector:
    matchLabels: {app: eventwire-worker}
  template:
    metadata:
      labels: {app: eventwire-worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9400"}
    spec:
      terminationGracePeriodSeconds: 200  # longer than a model call may take
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      automountServiceAccountToken: false
      enableServiceLinks: false  # a Service named eventwire would set EVENTWIRE_PORT
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: models, emptyDir: {}}  # each pod downloads its own copy; a ReadWriteMany claim here would share one
        - {name: schemas, configMap: {name: eventwire-schemas, optional: true}}
      containers:
        - name: worker
          image: eventwire
          args: [worker, --concurrency, "1"]
          envFrom:
            - configMapRef: {name: eventwire}
            - secretRef: {name: eventwire}
            - secretRef: {name: eventwire-model, optional: true}
            - secretRef: {name: eventwire-worker, optional: true}
            - secretRef: {name: eventwire-alerts, optional: true}
          ports: [{name: metrics, containerPort: 9400}]
          readinessProbe:
            httpGet: {path: /health, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /live, port: metrics}
            initialDelaySeconds: 60
            timeoutSeconds: 10
          resources:
            requests: {cpu: "2", memory: 2048Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp, subPath: tmp}
            - {name: schemas, mountPath: /home/eventwire/schemas, readOnly: true}
            - {name: models, mountPath: /home/eventwire/.cache}
