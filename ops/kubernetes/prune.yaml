# Suspended, because pruning cannot be undone: choose an age, then remove that line.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: eventwire-prune
spec:
  suspend: true
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          automountServiceAccountToken: false
          enableServiceLinks: false  # a Service named eventwire would set EVENTWIRE_PORT
          volumes: [{name: scratch, emptyDir: {}}]
          containers:
            - name: prune
              image: eventwire
              args: [prune, --older-than, "90"]
              envFrom:
                - configMapRef: {name: eventwire}
                - secretRef: {name: eventwire}
              resources:
                requests: {cpu: 100m, memory: 192Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: scratch, mountPath: /tmp, subPath: tmp}
