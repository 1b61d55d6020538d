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
            containers:
              - name: worker
                args: [worker]
                resources:
                  requests: {cpu: 250m, memory: 256Mi}
