# No way out: images from a mirror, and RHCOS from a file.
config:
  openshift-azurestack:stamp:
    region: east
    domain: stamp.example.com
    caBundleFile: ca.pem
  openshift-azurestack:cluster:
    name: prod
    baseDomain: example.com
    pullSecretFile: pull-secret.json
    ntpServers: [time.example.com]
    mirrors:
      # One entry for each source that oc-mirror lists in its ImageDigestMirrorSet.
      - source: registry.example.net/openshift-release-dev/ocp-release
        mirrors: [mirror.example.com:8443/openshift/release-images]
        caBundleFile: ca.pem
  openshift-azurestack:image:
    source: rhcos-azurestack.x86_64.vhd.gz
  openshift-azurestack:registry:
    storage: blob
  openshift-azurestack:workers:
    - name: worker
