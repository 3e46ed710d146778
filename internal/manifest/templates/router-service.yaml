# The ingress operator adopts this by its owning label, and leaves the address alone.
apiVersion: v1
kind: Service
metadata:
  namespace: openshift-ingress
  name: router-default
  labels:
    app: router
    ingresscontroller.operator.openshift.io/owning-ingresscontroller: default
  annotations:
{{- if .Internal}}
    service.beta.kubernetes.io/azure-load-balancer-ipv4: {{json .NodeDNS.IngressAddress}}
    service.beta.kubernetes.io/azure-load-balancer-internal: "true"
{{- else if .RouterPublicIP}}
    # Some cloud controllers refuse to look a public IP up by an address from a private range, as a stamp's may be.
    service.beta.kubernetes.io/azure-pip-name: {{json .RouterPublicIP}}
    # This is also a merge patch, so it must clear the other pin. The controller takes an empty one for none.
    service.beta.kubernetes.io/azure-load-balancer-ipv4: ""
{{- else}}
    service.beta.kubernetes.io/azure-load-balancer-ipv4: {{json .NodeDNS.IngressAddress}}
    service.beta.kubernetes.io/azure-pip-name: ""
{{- end}}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector:
    ingresscontroller.operator.openshift.io/deployment-ingresscontroller: default
  ports:
    - {name: http, protocol: TCP, port: 80, targetPort: http}
    - {name: https, protocol: TCP, port: 443, targetPort: https}
