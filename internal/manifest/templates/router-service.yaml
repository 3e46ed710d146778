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
    service.beta.kubernetes.io/azure-load-balancer-ipv4: {{json .NodeDNS.IngressAddress}}
{{- if .Internal}}
    service.beta.kubernetes.io/azure-load-balancer-internal: "true"
{{- end}}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector:
    ingresscontroller.operator.openshift.io/deployment-ingresscontroller: default
  ports:
    - {name: http, protocol: TCP, port: 80, targetPort: http}
    - {name: https, protocol: TCP, port: 443, targetPort: https}
