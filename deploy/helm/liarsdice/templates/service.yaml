# The metrics port is omitted, so that a public Service cannot expose it. Scrape the pods directly.
apiVersion: v1
kind: Service
metadata:
  {{- include "liarsdice.metadata" . | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "liarsdice.selector" . | nindent 4 }}
  ports:
    - name: grpc
      port: {{ .Values.service.port }}
      targetPort: grpc
      appProtocol: kubernetes.io/h2c
