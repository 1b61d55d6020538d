# For KEDA. The broker holds only the admitted window, so its length says nothing about the backlog; SQL does.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: eventwire-store
spec:
  secretTargetRef:
    # KEDA connects from its own namespace, so this URL needs the database's full host name.
    - {parameter: connection, name: eventwire, key: EVENTWIRE_DB}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: eventwire-worker
spec:
  scaleTargetRef: {name: eventwire-worker}
  minReplicaCount: 1  # polls and webhooks need a worker too
  maxReplicaCount: 8  # each holds up to 8 of PostgreSQL's 100 default connections
  triggers:
    - type: postgresql
      authenticationRef: {name: eventwire-store}
      metadata:
        query: SELECT count(*) FROM extractions WHERE status IN ('queued', 'running') AND lane = 'shared'
        targetQueryValue: "200"
