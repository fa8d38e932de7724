# A chart of its own, so that Helm installs the CRDs only with datasets, and only if they are absent.
# crds/ is a copy of deploy/crds, which a test keeps equal.
apiVersion: v2
name: dataset-crds
version: 0.3.0
