# Workers that only call a model server.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: eventwire-worker
      spec:
        template:
          spec:
            volumes: [{name: models, persistentVolumeClaim: null, emptyDir: {}}]
            containers:
              - name: worker
                args: [worker]
                resources:
                  requests: {cpu: 250m, memory: 256Mi}
  - patch: |
      $patch: delete
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: eventwire-models
